package io.jmpi;

/** The calls of {@link Nonblocking} that carry objects. */
interface NonblockingObjects {}
