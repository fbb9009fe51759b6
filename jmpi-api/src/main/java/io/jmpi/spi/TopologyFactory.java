package io.jmpi.spi;

/** Makes communicators with a topology over one communicator. */
public interface TopologyFactory {}
