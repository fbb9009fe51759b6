package io.jmpi.core.pool;

import io.jmpi.core.comm.Communicator;
import io.jmpi.spi.TaskPoolFactory;

/** Makes task pools over one communicator. */
public record TaskPools(Communicator comm) implements TaskPoolFactory {}
