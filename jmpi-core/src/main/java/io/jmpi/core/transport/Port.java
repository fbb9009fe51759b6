package io.jmpi.core.transport;

/**
 * A listening socket at which the leaders of two groups meet. It is used outside the engine's lock, from any thread. Its failures
 * have the class {@code PORT}.
 */
public interface Port extends AutoCloseable {
    /** One line of ASCII without spaces, below 1,000 characters. It holds a secret: whoever has it may call. */
    String name();

    /**
     * Waits for the next caller that is still there, in order of arrival. It defers interrupts.
     *
     * @param check runs about every 50 ms, and throws to give up. The port then stays usable
     */
    PortLine accept(Runnable check);

    /** Fails the callers that wait, and a waiting {@link #accept}. Lines that were accepted stay open. It may be called again. */
    @Override
    void close();
}
