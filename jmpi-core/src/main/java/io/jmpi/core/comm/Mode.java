package io.jmpi.core.comm;

/** The ways to call a collective. */
enum Mode {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT,
    /** The second half of a non-blocking call, prepared on whichever thread completes the first. */
    SEQUEL
}
