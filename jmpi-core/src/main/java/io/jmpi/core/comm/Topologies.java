package io.jmpi.core.comm;

import io.jmpi.spi.TopologyFactory;

/** Makes communicators with a topology over one communicator. */
public record Topologies(Communicator comm) implements TopologyFactory {}
