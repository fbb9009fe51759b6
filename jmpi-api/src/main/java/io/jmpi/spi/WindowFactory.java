package io.jmpi.spi;

/** Makes windows over one communicator. */
public interface WindowFactory {}
