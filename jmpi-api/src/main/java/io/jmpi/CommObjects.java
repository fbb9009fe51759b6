package io.jmpi;

/** The calls of {@link Comm} that carry objects. */
interface CommObjects {}
