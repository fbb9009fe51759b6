package io.jmpi.core.comm;

/** The three ways to call a collective. */
enum Mode {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT
}
