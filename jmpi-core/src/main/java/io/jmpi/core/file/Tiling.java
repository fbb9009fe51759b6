package io.jmpi.core.file;

import io.jmpi.ErrorClass;
import io.jmpi.FileView;
import io.jmpi.MpiException;
import io.jmpi.datatype.Runs;

/**
 * A checked view, with what transfers need to know of it.
 *
 * @param meanPieceBytes the mean length of the stretches between holes
 * @param overlaps whether some byte of the file is seen twice, or out of order
 * @param reach the end of the first copy of the file type, from the view's displacement
 */
record Tiling(FileView view, long meanPieceBytes, boolean overlaps, long reach) {
    /** Leaves room to add lengths to any offset without overflow. */
    static final long MOST_BYTES = 1L << 62;

    private static final long ENDLESS = Long.MAX_VALUE;

    static Tiling of(FileView view, boolean writable) {
        if (view.displacement() < 0 || view.displacement() > MOST_BYTES) {
            throw new MpiException(ErrorClass.ARG, "displacement " + view.displacement() + " is outside 0 to 2^62");
        }
        long size = view.fileType().size();
        long unit = view.elementType().size();
        if (unit == 0 || size % unit != 0) {
            throw badType("of " + size + " bytes is not made of elements of " + unit + " bytes");
        }
        if (size == 0) {
            return new Tiling(view, 0, false, 0);
        }
        if (view.fileType().extent() <= 0) {
            throw badType("has the extent " + view.fileType().extent() + ", which is not positive");
        }
        return survey(view, writable);
    }

    private static Tiling survey(FileView view, boolean writable) {
        long size = view.fileType().size();
        Runs runs = new Runs(view.fileType(), 0);
        long pieces = 0;
        long start = 0;
        long end = -1;
        boolean overlaps = false;
        for (long done = 0; done < size; ) {
            long length = Math.min(runs.length(), size - done);
            if (runs.displacement() < start) {
                throw badType("has a negative or decreasing displacement, " + runs.displacement());
            }
            start = runs.displacement();
            overlaps |= start < end;
            pieces += start == end ? 0 : 1;
            end = Math.max(end, start + length);
            runs.advance(length);
            done += length;
        }
        if (overlaps && writable) {
            throw badType("overlaps itself, which only a read-only file allows");
        }
        boolean dense = pieces == 1 && runs.displacement() == end;
        return new Tiling(view, dense ? ENDLESS : size / pieces, overlaps || runs.displacement() < end, end);
    }

    private static MpiException badType(String fault) {
        return new MpiException(ErrorClass.TYPE, "the file type " + fault);
    }

    /** Whether the view has no holes. */
    boolean isDense() {
        return meanPieceBytes == ENDLESS;
    }

    boolean isEmpty() {
        return view.fileType().size() == 0;
    }

    long elementBytes() {
        return view.elementType().size();
    }

    /** Whether this many bytes from a position lie within the largest file. */
    boolean holds(long position, long bytes) {
        if (position < 0 || position > (MOST_BYTES - bytes) / elementBytes()) {
            return false;
        }
        if (isEmpty()) {
            return bytes == 0;
        }
        long copies = (position * elementBytes() + bytes) / view.fileType().size();
        return copies
                <= (MOST_BYTES - view.displacement() - reach) / view.fileType().extent();
    }

    long byteOffset(long position) {
        return view.displacement()
                + (isEmpty() ? 0 : new Runs(view.fileType(), position * elementBytes()).displacement());
    }

    /** The first position that lies at or after a byte of the file. */
    long positionFrom(long offset) {
        if (isEmpty() || offset <= view.displacement()) {
            return 0;
        }
        long perCopy = view.fileType().size() / elementBytes();
        long low = 0;
        long high = Math.ceilDiv(offset - view.displacement(), view.fileType().extent()) * perCopy;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (byteOffset(middle) < offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
