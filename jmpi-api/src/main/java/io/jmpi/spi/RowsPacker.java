package io.jmpi.spi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;

/** The rows of a matrix, one after another. */
final class RowsPacker extends Packer {
    /** Without the empty ones, so that {@link #starts} rises strictly. */
    private final Object[] rows;

    /** The position of each row, and then the end. */
    private final long[] starts;

    RowsPacker(Object[] matrix, ElementType<?> type) {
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

    long bytes() {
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
        int found = Arrays.binarySearch(starts, position);
        int row = found >= 0 ? found : -found - 2;
        for (long done = 0, length; done < bytes; done += length, row++) {
            length = Math.min(bytes - done, starts[row + 1] - position - done);
            Bases.move(rows[row], position + done - starts[row], wire, wireAt + done, length, packing);
        }
    }

    @Override
    public Object storage() {
        return rows;
    }
}
