package io.jmpi.core.file;

/**
 * One rank's part of a read or write.
 *
 * @param start in bytes of the view's data, which has no holes
 */
record Access(String operation, boolean writes, UserData data, Tiling tiling, long start) {
    long bytes() {
        return data.bytes();
    }

    /** The file's pieces that hold the data from this byte of the buffer on. */
    Pieces pieces(long from) {
        return new Pieces(tiling, start, from, bytes());
    }

    Access at(long position) {
        return new Access(operation, writes, data, tiling, position * tiling.elementBytes());
    }

    /** In elements of the view. */
    long length() {
        return bytes() / tiling.elementBytes();
    }
}
