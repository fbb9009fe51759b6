package io.jmpi.spi;

/** Makes partitioned requests over one communicator. */
public interface PartitionFactory {}
