package io.jmpi.spi;

/** Makes task pools over one communicator. */
public interface TaskPoolFactory {}
