package io.jmpi.datatype;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.spi.BlocksView;
import io.jmpi.spi.BufView;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells exactly whether views share a byte of memory. Plain views and regular strides take constant time. Otherwise it
 * takes n log n for n runs, unless the views lie in different memory. Two read-only views of the heap hide
 * their arrays and count as apart; no call writes either.
 */
public final class Overlap {
    /** What is wrong with a view that is written, if {@link #within} holds. */
    public static final String WITHIN = "the elements, rows or blocks to be written overlap each other";

    /** Up to so many pairs of views are compared one by one. */
    private static final int FEW_PAIRS = 64;

    private Overlap() {}

    /** For a call that involves no rank, and reads one view and writes the other. */
    public static void refuse(BufView<?> read, BufView<?> written) {
        if (between(read, written)) {
            throw new MpiException(ErrorClass.BUFFER, "the two buffers overlap");
        } else if (within(written)) {
            throw new MpiException(ErrorClass.BUFFER, WITHIN);
        }
    }

    @SuppressWarnings("ReferenceEquality") // an array is told by its identity
    public static boolean between(BufView<?> a, BufView<?> b) {
        if (a.base().getClass().isArray() && b.base().getClass().isArray()) {
            return a.base() == b.base() && meet(a.offset(), a.bytes(), b.offset(), b.bytes());
        } else if (a.base() instanceof MemorySegment x && b.base() instanceof MemorySegment y && x.isNative()) {
            return y.isNative() && meet(x.address() + a.offset(), a.bytes(), y.address() + b.offset(), b.bytes());
        }
        return mayShare(a.base(), b.base()) && cross(List.of(a), List.of(b));
    }

    public static boolean between(BufView<?> view, BlocksView<?> blocks) {
        return mayMeet(view, blocks.all()) && between(List.of(view), each(blocks));
    }

    public static boolean between(BlocksView<?> a, BlocksView<?> b) {
        return mayMeet(a.all(), b.all()) && between(each(a), each(b));
    }

    /** Whether one of the first views shares a byte with one of the second. */
    public static boolean between(List<? extends BufView<?>> first, List<? extends BufView<?>> second) {
        if ((long) first.size() * second.size() > FEW_PAIRS) {
            return cross(first, second);
        }
        for (int i = 0; i < first.size(); i++) {
            for (int j = 0; j < second.size(); j++) {
                if (between(first.get(i), second.get(j))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the view holds a byte twice. */
    public static boolean within(BufView<?> view) {
        return mayRepeat(view) && repeats(List.of(view));
    }

    public static boolean within(BlocksView<?> blocks) {
        long[] offsets = blocks.byteOffsets();
        long[] counts = blocks.byteCounts();
        boolean ascending = true;
        long end = 0;
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) {
                ascending &= offsets[i] >= end;
                end = offsets[i] + counts[i];
            }
        }
        return (!ascending || mayRepeat(blocks.all())) && within(each(blocks));
    }

    /** Whether the views together hold a byte twice. */
    public static boolean within(List<? extends BufView<?>> views) {
        if ((long) views.size() * views.size() > FEW_PAIRS) {
            return repeats(views);
        }
        for (int i = 0; i < views.size(); i++) {
            for (int j = 0; j < i; j++) {
                if (between(views.get(i), views.get(j))) {
                    return true;
                }
            }
            if (within(views.get(i))) {
                return true;
            }
        }
        return false;
    }

    private static boolean meet(long a, long aBytes, long b, long bBytes) {
        return Math.max(a, b) < Math.min(a + aBytes, b + bBytes);
    }

    private static boolean mayRepeat(BufView<?> view) {
        return view.base() instanceof Packer packer && packer.mayRepeat();
    }

    /** Between views with gaps the exact answer would cost as much as that for the blocks. */
    private static boolean mayMeet(BufView<?> a, BufView<?> b) {
        return (a.base() instanceof Packer || b.base() instanceof Packer)
                ? mayShare(a.base(), b.base())
                : between(a, b);
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean mayShare(Object a, Object b) {
        Object x = a instanceof Packer packer ? packer.storage() : a;
        Object y = b instanceof Packer packer ? packer.storage() : b;
        if (x instanceof MemorySegment one) {
            return y instanceof MemorySegment other
                    ? one.asOverlappingSlice(other).isPresent()
                    : !one.isNative();
        } else if (y instanceof MemorySegment other) {
            return !other.isNative();
        }
        return x == y || RowsPacker.isRows(x) || RowsPacker.isRows(y);
    }

    private static boolean cross(List<? extends BufView<?>> first, List<? extends BufView<?>> second) {
        Coverage coverage = new Coverage();
        coverage.add(first, 0);
        coverage.add(second, 1);
        return coverage.hasOverlap(true);
    }

    private static boolean repeats(List<? extends BufView<?>> views) {
        Coverage coverage = new Coverage();
        coverage.add(views, 0);
        return coverage.hasOverlap(false);
    }

    private static List<BufView<?>> each(BlocksView<?> blocks) {
        List<BufView<?>> views = new ArrayList<>(blocks.byteCounts().length);
        for (int i = 0; i < blocks.byteCounts().length; i++) {
            views.add(blocks.block(i));
        }
        return views;
    }
}
