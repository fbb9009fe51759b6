package io.jmpi.datatype;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** The rows of a matrix, one after another. */
public final class RowsPacker extends Packer {
    /** Without the empty ones, so that {@link #starts} rises strictly. */
    private final Object[] rows;

    /** The position of each row, and then the end. */
    private final long[] starts;

    /** Threads that race only repeat the work. */
    private boolean knownDistinct;

    public RowsPacker(Object[] matrix, ElementType<?> type) {
        Object[] kept = new Object[matrix.length];
        long[] positions = new long[matrix.length + 1];
        int count = 0;
        for (int i = 0; i < matrix.length; i++) {
            Object row = matrix[i];
            if (row == null) {
                throw new MpiException(ErrorClass.BUFFER, "row " + i + " is null");
            }
            if (Array.getLength(row) > 0) {
                kept[count++] = row;
                positions[count] = positions[count - 1] + Array.getLength(row) * type.size();
            }
        }
        rows = Arrays.copyOf(kept, count);
        starts = Arrays.copyOf(positions, count + 1);
    }

    public long bytes() {
        return starts[rows.length];
    }

    @Override
    public void pack(long position, MemorySegment to, long toOffset, long bytes) {
        move(position, to, toOffset, bytes, true);
    }

    @Override
    public void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
        move(position, from, fromOffset, bytes, false);
    }

    private void move(long position, MemorySegment wire, long wireAt, long bytes, boolean packing) {
        int row = rowAt(position);
        for (long done = 0, length; done < bytes; done += length, row++) {
            length = Math.min(bytes - done, starts[row + 1] - position - done);
            Bases.move(rows[row], position + done - starts[row], wire, wireAt + done, length, packing);
        }
    }

    private int rowAt(long position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }

    @Override
    void cover(long position, long bytes, Coverage into) {
        int row = rowAt(position);
        for (long done = 0, length; done < bytes; done += length, row++) {
            length = Math.min(bytes - done, starts[row + 1] - position - done);
            into.add(rows[row], position + done - starts[row], length);
        }
    }

    @Override
    boolean mayRepeat() {
        if (!knownDistinct) {
            Set<Object> distinct = Collections.newSetFromMap(new IdentityHashMap<>(rows.length));
            Collections.addAll(distinct, rows);
            knownDistinct = distinct.size() == rows.length;
        }
        return !knownDistinct;
    }

    @Override
    public Object storage() {
        return rows;
    }

    /** Whether a packer's storage is that of this class. */
    static boolean isRows(Object storage) {
        return storage.getClass() == Object[].class;
    }
}
