package io.jmpi.core.file;

import io.jmpi.Datatype;
import io.jmpi.datatype.Runs;

/** A cursor over the stretches of the file that an access touches. Runs that adjoin are joined. */
final class Pieces {
    /** Bounds the look-ahead, which each new cursor repeats. */
    private static final long LONGEST_JOIN_BYTES = 256 << 10;

    private final Tiling tiling;
    private final long total;
    private final Runs runs;
    private long done;
    private long offset;
    private long length;

    /** The access has {@code total} bytes from {@code start} of the view's data, of which the first are done. */
    Pieces(Tiling tiling, long start, long done, long total) {
        this.tiling = tiling;
        this.done = done;
        this.total = total;
        runs = new Runs(tiling.isEmpty() ? Datatype.BYTE : tiling.view().fileType(), start + done);
        load();
    }

    boolean hasMore() {
        return done < total;
    }

    /** The bytes of the buffer that have been passed. */
    long done() {
        return done;
    }

    /** Where the rest of the present piece lies in the file. */
    long offset() {
        return offset;
    }

    long length() {
        return length;
    }

    /** Passes at most {@link #length()} bytes. */
    void advance(long bytes) {
        done += bytes;
        offset += bytes;
        length -= bytes;
        if (length == 0) {
            load();
        }
    }

    private void load() {
        long first = runs.displacement();
        long left = total - done;
        offset = tiling.view().displacement() + first;
        if (tiling.isDense()) {
            length = left;
            return;
        }
        while (length < Math.min(left, LONGEST_JOIN_BYTES) && runs.displacement() == first + length) {
            long taken = Math.min(runs.length(), left - length);
            runs.advance(taken);
            length += taken;
        }
    }
}
