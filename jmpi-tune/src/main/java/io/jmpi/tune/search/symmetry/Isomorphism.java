package io.jmpi.tune.search.symmetry;

import io.jmpi.tune.search.FlatTopology;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps one network onto another with as many routers, by backtracking: a router's image must keep its colour and its
 * distances from and to all that are mapped. It gives up after a fixed effort, which costs at worst a symmetry.
 */
final class Isomorphism {
    private static final int TRIES_PER_ROUTER = 100;

    private final FlatTopology source;
    private final FlatTopology target;
    private final int[] colours;
    private final SplittableRandom random;
    private final int[] order;
    private final int[] images;
    private int tries;

    private Isomorphism(FlatTopology source, FlatTopology target, int[] colours, SplittableRandom random) {
        this.source = source;
        this.target = target;
        this.colours = colours;
        this.random = random;
        order = depthFirst(source);
        images = new int[source.routers];
        Arrays.fill(images, -1);
        tries = TRIES_PER_ROUTER * source.routers;
    }

    /** A random one of the maps, or null. The colours are those of both networks. */
    static @Nullable Permutation find(
            FlatTopology source, FlatTopology target, int[] colours, SplittableRandom random) {
        Isomorphism search = new Isomorphism(source, target, colours, random);
        return search.extend(0) ? new Permutation(source.routers, router -> search.images[router]) : null;
    }

    /** This order closes cycles early, which exposes a wrong choice soon after it is made. */
    private static int[] depthFirst(FlatTopology network) {
        IntStream.Builder order = IntStream.builder();
        boolean[] seen = new boolean[network.routers];
        for (int router = 0; router < network.routers; router++) {
            visit(network, router, seen, order);
        }
        return order.build().toArray();
    }

    private static void visit(FlatTopology network, int router, boolean[] seen, IntStream.Builder order) {
        if (!seen[router]) {
            seen[router] = true;
            order.add(router);
            for (int channel : network.topology.leaving(router)) {
                visit(network, network.head[channel], seen, order);
            }
        }
    }

    private boolean extend(int mapped) {
        if (mapped == order.length) {
            return true;
        }
        int router = order[mapped];
        int[] options = options(router);
        for (int left = options.length; left > 0 && tries-- > 0; left--) {
            int place = random.nextInt(left);
            int image = options[place];
            options[place] = options[left - 1];
            if (fits(router, image, mapped)) {
                images[router] = image;
                if (extend(mapped + 1)) {
                    return true;
                }
                images[router] = -1;
            }
        }
        return false;
    }

    private int[] options(int router) {
        for (int channel : source.topology.entering(router)) {
            int neighbour = images[source.tail[channel]];
            if (neighbour >= 0) {
                int[] options = target.topology.leaving(neighbour).clone();
                Arrays.setAll(options, place -> target.head[options[place]]);
                return options;
            }
        }
        return IntStream.range(0, target.routers).toArray();
    }

    private boolean fits(int router, int image, int mapped) {
        if (colours[router] != colours[image]) {
            return false;
        }
        for (int place = mapped - 1; place >= 0; place--) {
            int other = order[place];
            if (source.hopsTo[router][other] != target.hopsTo[image][images[other]]
                    || source.hopsTo[other][router] != target.hopsTo[images[other]][image]) {
                return false;
            }
        }
        return true;
    }
}
