package io.jmpi.core.comm;

import io.jmpi.spi.PartitionFactory;

/** Makes partitioned requests over one communicator. */
public record Partitions(Communicator comm) implements PartitionFactory {}
