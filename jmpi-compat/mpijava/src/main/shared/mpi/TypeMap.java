package mpi;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Where one item of a datatype lies in an array: runs of elements, in the order in which they travel. Immutable. */
final class TypeMap {
    final Element element;
    final int[] starts;
    final int[] lengths;
    final int size;
    final int lb;
    final int ub;
    /** Whether a marker set the bound, which then outranks the data in every type built from this one. */
    final boolean lbMarked;

    final boolean ubMarked;
    /** The lowest index of data, and the one past the highest. */
    final int low;

    final int high;
    /** Whether consecutive items are one gapless run that starts at the offset. */
    final boolean dense;

    /** Whether each run starts after the one before it has ended. */
    private final boolean ascending;

    // Threads may each build one; they are equal.
    private volatile io.jmpi.@Nullable Datatype<Object> type;

    TypeMap(Element element, int[] starts, int[] lengths, int lb, int ub, boolean lbMarked, boolean ubMarked) {
        this.element = element;
        this.starts = starts;
        this.lengths = lengths;
        this.lb = lb;
        this.ub = ub;
        this.lbMarked = lbMarked;
        this.ubMarked = ubMarked;
        int total = 0;
        boolean ordered = true;
        int least = starts.length == 0 ? 0 : Integer.MAX_VALUE;
        int most = starts.length == 0 ? 0 : Integer.MIN_VALUE;
        for (int i = 0; i < starts.length; i++) {
            total += lengths[i];
            ordered &= starts[i] >= most;
            least = Math.min(least, starts[i]);
            most = Math.max(most, starts[i] + lengths[i]);
        }
        ascending = ordered;
        size = total;
        low = least;
        high = most;
        dense = starts.length <= 1 && low == 0 && ub - lb == size;
    }

    static TypeMap of(Element element) {
        return new TypeMap(element, new int[] {0}, new int[] {1}, 0, 1, false, false);
    }

    static TypeMap empty(boolean lbMarked, boolean ubMarked) {
        return new TypeMap(Element.NONE, new int[0], new int[0], 0, 0, lbMarked, ubMarked);
    }

    int extent() {
        return ub - lb;
    }

    /** Whether this many consecutive items, which lie in one array, name an element twice. */
    boolean repeats(int count) {
        boolean apart = count == 1 || Math.abs(extent()) >= high - low;
        if (count == 0 || size == 0 || (ascending && apart)) {
            return false;
        }
        int items = apart ? 1 : count;
        BitSet named = new BitSet();
        for (int item = 0; item < items; item++) {
            for (int run = 0; run < starts.length; run++) {
                int start = (extent() < 0 ? item - items + 1 : item) * extent() + starts[run] - low;
                named.set(start, start + lengths[run]);
            }
        }
        return named.cardinality() < (long) items * size;
    }

    /** The same layout as a jmpi type. */
    io.jmpi.Datatype<Object> type() {
        io.jmpi.Datatype<Object> built = type;
        if (built == null) {
            long bytes = element.bytes();
            built = dense && size == 1 ? element.primitive() : runs().resized(lb * bytes, extent() * bytes);
            type = built;
        }
        return built;
    }

    private io.jmpi.Datatype<Object> runs() {
        io.jmpi.Datatype<Object> primitive = element.primitive();
        int count = starts.length;
        if (count <= 1 && low == 0) {
            return primitive.contiguous(size);
        }
        boolean regular = starts[0] == 0;
        long[] runLengths = new long[count];
        long[] runStarts = new long[count];
        for (int i = 0; i < count; i++) {
            runLengths[i] = lengths[i];
            runStarts[i] = starts[i];
            regular = regular && lengths[i] == lengths[0] && starts[i] == (long) i * starts[1];
        }
        return regular ? primitive.vector(count, lengths[0], starts[1]) : primitive.indexed(runLengths, runStarts);
    }
}
