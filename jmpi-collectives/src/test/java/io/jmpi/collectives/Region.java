package io.jmpi.collectives;

import java.util.Arrays;

/** A range of symbolic memory. The input and output of a call in place are regions of the same memory. */
final class Region {
    private static final int RECEIVING = -1;

    /** Null where undefined. */
    private final Term[] cells;

    /** For each cell, the number of unfinished transfers that read it, or RECEIVING. */
    private final int[] holds;

    private final boolean[] writable;
    private final int first;
    final int count;

    Region(long count) {
        this(new Term[(int) count], new int[(int) count], new boolean[(int) count], 0, (int) count);
    }

    private Region(Term[] cells, int[] holds, boolean[] writable, int first, int count) {
        this.cells = cells;
        this.holds = holds;
        this.writable = writable;
        this.first = first;
        this.count = count;
    }

    Region part(long offset, long length) {
        require(
                length == 0 || (offset >= 0 && length > 0 && offset + length <= count),
                "a slice lies outside its area");
        return new Region(cells, holds, writable, length == 0 ? 0 : first + (int) offset, (int) length);
    }

    Region allowWrites() {
        Arrays.fill(writable, first, first + count, true);
        return this;
    }

    Term get(int index) {
        return cells[first + index];
    }

    void set(int index, Term term) {
        cells[first + index] = term;
    }

    Region checkRead() {
        for (int i = first; i < first + count; i++) {
            require(holds[i] != RECEIVING, "reads memory that an unfinished receive holds");
            require(cells[i] != null, "reads undefined memory");
        }
        return this;
    }

    Region checkWrite() {
        for (int i = first; i < first + count; i++) {
            require(holds[i] == 0, "writes memory that an unfinished transfer holds");
            require(writable[i], "writes outside the output blocks");
        }
        return this;
    }

    /** Returns whether the two are the same memory, and fails unless they are that or disjoint. */
    @SuppressWarnings("ReferenceEquality") // the identity of the array is what matters
    boolean coincides(Region other) {
        require(count == other.count, "the slices of a step differ in length");
        require(
                cells != other.cells || first == other.first || Math.abs(first - other.first) >= count,
                "the slices of a step overlap in part");
        return cells == other.cells && first == other.first;
    }

    void hold(boolean receiving) {
        for (int i = first; i < first + count; i++) {
            holds[i] = receiving ? RECEIVING : holds[i] + 1;
        }
    }

    void release() {
        for (int i = first; i < first + count; i++) {
            holds[i] = Math.max(0, holds[i] - 1);
        }
    }

    void copy(Region from) {
        System.arraycopy(from.cells, from.first, cells, first, count);
    }

    void combine(Region left, Region right) {
        for (int i = 0; i < count; i++) {
            set(i, left.get(i).combine(right.get(i)));
        }
    }

    static void require(boolean condition, String fault) {
        if (!condition) {
            throw new AssertionError(fault);
        }
    }
}
