package io.jmpi.core.shm;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/** A rank's own mailbox file, which stays open so that pages for further sheets can be reserved. An interrupt does not close it. */
final class SheetFile {
    private static final int ZEROS = 16 << 10;
    private static final long AMPLE_BYTES = 1 << 30;

    private final RandomAccessFile file;
    private final File folder;

    SheetFile(RandomAccessFile file, File folder) {
        this.file = file;
        this.folder = folder;
    }

    /** Boards only save time, so they leave the last of the room to windows, which need it. Narrow sheets leave less. */
    boolean reserve(long offset, long bytes, boolean wide) {
        if (folder.getUsableSpace() - bytes < Math.min(AMPLE_BYTES, folder.getTotalSpace() / 2) / (wide ? 1 : 8)) {
            return false;
        }
        try {
            byte[] zeros = new byte[ZEROS];
            file.seek(offset);
            for (long left = bytes; left > 0; left -= ZEROS) {
                file.write(zeros, 0, (int) Math.min(left, ZEROS));
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    void close() {
        try {
            file.close();
        } catch (IOException e) {
            // The file has no name any more, and nothing waits to be written.
        }
    }
}
