package io.jmpi.core.window;

import io.jmpi.core.comm.Communicator;
import io.jmpi.spi.WindowFactory;

/** Makes windows over one communicator. */
public record Windows(Communicator comm) implements WindowFactory {}
