package io.jmpi.core.file;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Status;
import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.Runs;
import io.jmpi.spi.BufView;
import java.lang.foreign.MemorySegment;

/**
 * A program's buffer, as the bytes that the file holds. A range may start or end inside a value.
 *
 * @param swapped whether the file's byte order is not the machine's
 */
record UserData(BufView<?> buffer, boolean swapped) {
    long bytes() {
        return buffer.bytes();
    }

    void get(long position, byte[] to, int bytes) {
        move(position, to, bytes, false);
    }

    /** May change {@code from}. */
    void put(long position, byte[] from, int bytes) {
        move(position, from, bytes, true);
    }

    private void move(long position, byte[] chunk, int bytes, boolean inwards) {
        if (bytes == 0) {
            return;
        }
        try {
            if (swapped) {
                moveSwapped(position, chunk, bytes, inwards);
            } else {
                copy(position, chunk, 0, bytes, inwards);
            }
        } catch (IllegalStateException e) {
            throw new MpiException(ErrorClass.BUFFER, "the buffer's arena was closed during the operation", e);
        }
    }

    private void moveSwapped(long position, byte[] chunk, int bytes, boolean inwards) {
        Runs runs = new Runs(buffer.type(), position);
        for (int at = 0; at < bytes; ) {
            int size = (int) runs.primitive().size();
            // Runs and elements end with a whole value, so the way to either end tells how far into one this is.
            long toEnd = Math.min(
                    runs.length(),
                    buffer.type().size() - runs.position() % buffer.type().size());
            int inside = (int) (-toEnd & (size - 1));
            int whole = inside == 0 ? (int) Math.min(runs.length(), bytes - at) & -size : 0;
            if (whole == 0) {
                copy(position + at + (size - 1 - 2L * inside), chunk, at, 1, inwards);
            } else if (inwards) {
                reverseEach(size, chunk, at, whole);
                copy(position + at, chunk, at, whole, true);
            } else {
                copy(position + at, chunk, at, whole, false);
                reverseEach(size, chunk, at, whole);
            }
            runs.advance(Math.max(1, whole));
            at += Math.max(1, whole);
        }
    }

    private void copy(long position, byte[] chunk, int at, int bytes, boolean inwards) {
        if (inwards) {
            Memory.write(MemorySegment.ofArray(chunk), at, buffer.base(), buffer.offset() + position, bytes);
        } else {
            Memory.read(buffer.base(), buffer.offset() + position, MemorySegment.ofArray(chunk), at, bytes);
        }
    }

    private static void reverseEach(int size, byte[] chunk, int from, int bytes) {
        for (int value = from; value < from + bytes; value += size) {
            for (int low = value, high = value + size - 1; low < high; low++, high--) {
                byte kept = chunk[low];
                chunk[low] = chunk[high];
                chunk[high] = kept;
            }
        }
    }

    Status status(long moved) {
        long size = buffer.type().size();
        return new FileStatus(Comm.ANY_SOURCE, Comm.ANY_TAG, size == 0 ? 0 : moved / size, moved, false);
    }

    private record FileStatus(int source, int tag, long count, long bytes, boolean cancelled) implements Status {}
}
