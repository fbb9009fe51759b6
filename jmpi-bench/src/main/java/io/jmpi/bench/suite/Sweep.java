package io.jmpi.bench.suite;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * The sizes of a benchmark, in bytes.
 *
 * @param usual measured unless the user gives others
 * @param fixed whether the operation has only that size
 * @param perRank whether a size is that of one block, of which a buffer holds one for each rank
 */
record Sweep(List<Integer> usual, boolean fixed, boolean perRank) {
    private static final List<Integer> SPARSE_SIZES =
            List.of(8, 64, 512, 4 << 10, 16 << 10, 64 << 10, 256 << 10, 1 << 20, 4 << 20);

    static final Sweep SPARSE = of(SPARSE_SIZES);
    static final Sweep BLOCKS = new Sweep(SPARSE_SIZES, false, true);
    static final Sweep POWERS_OF_TWO = of(geometric(4 << 20, 1));
    static final Sweep MPBENCH = of(geometric(16 << 20, 3));

    /** The bytes in all blocks together: where the usual sweep ends, and the most that can be asked for. */
    private static final long USUAL_TOTAL = 8 << 20;

    private static final long LARGEST_TOTAL = 1 << 30;

    static Sweep of(List<Integer> usual) {
        return new Sweep(usual, false, false);
    }

    static Sweep only(int bytes) {
        return new Sweep(List.of(bytes), true, false);
    }

    List<Integer> sizes(List<Integer> given, int ranks) {
        if (!fixed && !given.isEmpty()) {
            return given;
        }
        return usual.stream()
                .filter(bytes -> !perRank || (long) bytes * ranks <= USUAL_TOTAL)
                .toList();
    }

    boolean isTooLarge(int bytes, int ranks) {
        return perRank && (long) bytes * ranks > LARGEST_TOTAL;
    }

    /** From 4 bytes up, in equal steps between powers of two, rounded down to whole ints. */
    private static List<Integer> geometric(int largest, int stepsPerDoubling) {
        SortedSet<Integer> sizes = new TreeSet<>(List.of(largest));
        for (int power = Integer.BYTES; power < largest; power *= 2) {
            for (int step = 0; step < stepsPerDoubling; step++) {
                sizes.add((power + power * step / stepsPerDoubling) / Integer.BYTES * Integer.BYTES);
            }
        }
        return List.copyOf(sizes);
    }
}
