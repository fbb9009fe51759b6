package mpi;

import java.util.Arrays;

/** Joins blocks of items into the map of a derived datatype. */
final class TypeMapBuilder {
    private Element element = Element.NONE;
    private int[] starts = new int[4];
    private int[] lengths = new int[4];
    private int runs;
    private long size;
    private long lb = Long.MAX_VALUE;
    private long ub = Long.MIN_VALUE;
    private boolean lbMarked;
    private boolean ubMarked;

    /** Adds {@code count} items, the first at {@code origin} array elements. */
    TypeMapBuilder add(TypeMap item, int count, long origin) {
        if (count < 0) {
            throw Errors.of("the length of a block is " + count);
        }
        if (item.element != Element.NONE) {
            if (element != Element.NONE && element != item.element) {
                throw Errors.of("a datatype describes one array, and cannot mix " + element + " with " + item.element);
            }
            element = item.element;
        }
        if (count == 0) {
            return this;
        }
        size = narrow(size + (long) count * item.size);
        long last = origin + (count - 1L) * item.extent();
        widen(item, Math.min(origin, last) + item.lb, Math.max(origin, last) + item.ub);
        if (item.dense) {
            addRun(origin, count * item.size);
            return this;
        }
        for (int i = 0; i < count && item.size > 0; i++) {
            for (int run = 0; run < item.starts.length; run++) {
                addRun(origin + (long) i * item.extent() + item.starts[run], item.lengths[run]);
            }
        }
        return this;
    }

    TypeMap build() {
        int lower = narrow(lb != Long.MAX_VALUE ? lb : ub != Long.MIN_VALUE ? ub : 0);
        int upper = ub == Long.MIN_VALUE ? lower : narrow(ub);
        narrow((long) upper - lower);
        return new TypeMap(
                element, Arrays.copyOf(starts, runs), Arrays.copyOf(lengths, runs), lower, upper, lbMarked, ubMarked);
    }

    private void widen(TypeMap item, long lower, long upper) {
        if (item.size == 0 && !item.lbMarked && !item.ubMarked) {
            return;
        }
        if (item.lbMarked || !lbMarked) {
            lb = item.lbMarked == lbMarked ? Math.min(lb, lower) : lower;
            lbMarked = item.lbMarked;
        }
        if (item.ubMarked || !ubMarked) {
            ub = item.ubMarked == ubMarked ? Math.max(ub, upper) : upper;
            ubMarked = item.ubMarked;
        }
    }

    private void addRun(long start, int length) {
        if (length == 0) {
            return;
        }
        narrow(start + length);
        if (runs > 0 && starts[runs - 1] + lengths[runs - 1] == start) {
            lengths[runs - 1] += length;
            return;
        }
        if (runs == starts.length) {
            starts = Arrays.copyOf(starts, 2 * runs);
            lengths = Arrays.copyOf(lengths, 2 * runs);
        }
        starts[runs] = narrow(start);
        lengths[runs++] = length;
    }

    private static int narrow(long elements) {
        if (elements != (int) elements) {
            throw Errors.of("a datatype of " + elements + " elements fits no array");
        }
        return (int) elements;
    }
}
