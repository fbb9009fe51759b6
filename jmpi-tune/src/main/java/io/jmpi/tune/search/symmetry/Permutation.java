package io.jmpi.tune.search.symmetry;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** A renumbering of the routers. Immutable. */
public final class Permutation {
    private final int[] images;
    private final int hash;

    Permutation(int size, IntUnaryOperator image) {
        images = new int[size];
        Arrays.setAll(images, image);
        hash = Arrays.hashCode(images);
    }

    static Permutation identity(int size) {
        return new Permutation(size, router -> router);
    }

    public int of(int router) {
        return images[router];
    }

    /** Applies the other first. */
    public Permutation after(Permutation other) {
        return new Permutation(images.length, router -> images[other.images[router]]);
    }

    public Permutation inverse() {
        int[] sources = new int[images.length];
        for (int router = 0; router < images.length; router++) {
            sources[images[router]] = router;
        }
        return new Permutation(images.length, router -> sources[router]);
    }

    Permutation power(int exponent) {
        Permutation result = this;
        for (int done = 1; done < exponent; done++) {
            result = after(result);
        }
        return result;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Permutation that && Arrays.equals(images, that.images);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
