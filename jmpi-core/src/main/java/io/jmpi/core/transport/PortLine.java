package io.jmpi.core.transport;

/** The connection between a {@link Port} and a caller that it has accepted. One thread uses it at a time. */
public interface PortLine extends AutoCloseable {
    int MOST_BYTES = 16 << 20;

    /**
     * Both ends call this, and each gets the other's bytes. It waits for as long as the other end lives, and defers interrupts.
     * After a failure, the line can only be closed.
     *
     * @param mine at most {@link #MOST_BYTES}
     * @param check runs about every 50 ms, and throws to give up
     */
    byte[] swap(byte[] mine, Runnable check);

    /** It may be called again. */
    @Override
    void close();
}
