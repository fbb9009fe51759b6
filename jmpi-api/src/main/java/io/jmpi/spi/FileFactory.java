package io.jmpi.spi;

/** Makes parallel files over one communicator. */
public interface FileFactory {}
