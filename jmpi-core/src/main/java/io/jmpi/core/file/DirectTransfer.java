package io.jmpi.core.file;

import java.io.IOException;

/** Moves one rank's data between its buffer and the file, in chunks of bounded size. */
final class DirectTransfer {
    private static final int CHUNK_BYTES = 256 << 10;

    /** Reading a hole this long costs less than another system call. */
    private static final int SHORT_HOLE_BYTES = 4096;

    private DirectTransfer() {}

    /** Returns the number of bytes moved. */
    static long run(Storage storage, Access access) throws IOException {
        return access.writes() ? write(storage, access) : read(storage, access);
    }

    private static long write(Storage storage, Access access) throws IOException {
        byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, access.bytes())];
        Pieces pieces = access.pieces(0);
        while (pieces.hasMore()) {
            int bytes = (int) Math.min(chunk.length, access.bytes() - pieces.done());
            access.data().get(pieces.done(), chunk, bytes);
            for (int at = 0; at < bytes; ) {
                int length = (int) Math.min(pieces.length(), bytes - at);
                storage.write(pieces.offset(), chunk, at, length);
                pieces.advance(length);
                at += length;
            }
        }
        return access.bytes();
    }

    /** Reads spans of nearby pieces, holes included, and closes the holes in memory. */
    private static long read(Storage storage, Access access) throws IOException {
        byte[] chunk = {};
        Pieces ahead = access.pieces(0);
        Pieces pieces = access.pieces(0);
        while (ahead.hasMore()) {
            long first = ahead.offset();
            int span = takeSpan(ahead);
            if (span > chunk.length) {
                chunk = new byte[span];
            }
            int present = storage.read(first, chunk, 0, span);
            long from = pieces.done();
            int kept = 0;
            while (pieces.done() < ahead.done() && pieces.offset() - first < present) {
                int at = (int) (pieces.offset() - first);
                int length = (int) Math.min(pieces.length(), present - at);
                System.arraycopy(chunk, at, chunk, kept, length);
                pieces.advance(length);
                kept += length;
            }
            access.data().put(from, chunk, kept);
            if (present < span) {
                break;
            }
        }
        return pieces.done();
    }

    /** Passes the pieces that one read should cover, and returns the length of that read. */
    private static int takeSpan(Pieces pieces) {
        long first = pieces.offset();
        long span = 0;
        while (pieces.hasMore()) {
            long at = pieces.offset() - first;
            if (at < span || at - span > SHORT_HOLE_BYTES || at >= CHUNK_BYTES) {
                break;
            }
            long length = Math.min(pieces.length(), CHUNK_BYTES - at);
            pieces.advance(length);
            span = at + length;
        }
        return (int) span;
    }
}
