package io.jmpi.core.bootstrap;

import org.jspecify.annotations.Nullable;

/**
 * The bootstrap of a rank that has joined with no launcher, and is a guest in its JVM. Nothing watches the job, so the
 * ranks are connected through it only while they start, and {@link #get} never waits.
 */
public interface GuestBootstrap extends Bootstrap {
    /** At least 16 bytes that all ranks have, that are new for the session, and that were never sent. */
    byte[] secret();

    /** No fence follows. The other ranks' fences throw the failure, if there is one. */
    void endStart(@Nullable String failure);

    @Override
    default boolean launched() {
        return false;
    }

    @Override
    default void finish() {}

    @Override
    default void abort(int exitCode) {
        throw new UnsupportedOperationException("a guest's session aborts by itself");
    }
}
