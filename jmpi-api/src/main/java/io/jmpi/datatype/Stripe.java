package io.jmpi.datatype;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Runs of {@code width} bytes, one every {@code stride}, which is no less.
 *
 * @param side which of two sets of views it belongs to: 0 or 1
 */
record Stripe(long start, long width, long stride, long count, int side) {
    /** Up to here, comparing all pairs is faster than a sweep, since it mostly takes no look at single runs. */
    private static final int FEW = 32;

    /** Whether two of the stripes share a byte. With {@code acrossSides}, only if they are of different sides. */
    static boolean anyMeet(List<Stripe> stripes, boolean acrossSides) {
        if (stripes.size() > FEW) {
            return sweep(stripes, acrossSides);
        }
        for (int i = 0; i < stripes.size(); i++) {
            for (int j = 0; j < i; j++) {
                Stripe a = stripes.get(i);
                Stripe b = stripes.get(j);
                if (!(acrossSides && a.side == b.side) && a.meets(b)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Visits all runs in the order of their starts. */
    private static boolean sweep(List<Stripe> stripes, boolean acrossSides) {
        PriorityQueue<Stripe> rests = new PriorityQueue<>(stripes.size(), Comparator.comparingLong(Stripe::start));
        rests.addAll(stripes);
        long[] ends = {Long.MIN_VALUE, Long.MIN_VALUE};
        for (Stripe next; (next = rests.poll()) != null; ) {
            if (next.start < ends[1 - next.side] || (!acrossSides && next.start < ends[next.side])) {
                return true;
            }
            ends[next.side] = Math.max(ends[next.side], next.start + next.width);
            if (next.count > 1) {
                rests.add(new Stripe(next.start + next.stride, next.width, next.stride, next.count - 1, next.side));
            }
        }
        return false;
    }

    private boolean meets(Stripe other) {
        if (end() <= other.start || other.end() <= start) {
            return false;
        } else if (stride == other.stride) {
            // Two runs that meet still do when both are moved back, until one is the first.
            return meets(other.start, other.width) || other.meets(start, width);
        } else if (count > other.count) {
            return other.meets(this);
        }
        for (long run = 0; run < count; run++) {
            if (other.meets(start + run * stride, width)) {
                return true;
            }
        }
        return false;
    }

    private boolean meets(long from, long bytes) {
        long firstToEndLater = Math.max(0, Math.floorDiv(from - start - width, stride) + 1);
        return firstToEndLater < count && start + firstToEndLater * stride < from + bytes;
    }

    private long end() {
        return start + (count - 1) * stride + width;
    }
}
