package io.jmpi.core.bootstrap;

import java.io.IOException;

/** A byte stream to the launcher. One thread may read while another writes, and interrupts are deferred. */
interface Link {
    /** Waits for at least one byte, and returns how many were read, or -1 at the end of the stream. */
    int read(byte[] into) throws IOException;

    /** As {@link #read}, but returns 0 instead of waiting. A link that cannot do that always returns 0. */
    default int readNow(byte[] into) throws IOException {
        return 0;
    }

    /** Writes with one system call if it can, because Slurm reads once for each command. */
    void write(byte[] bytes) throws IOException;

    void close() throws IOException;
}
