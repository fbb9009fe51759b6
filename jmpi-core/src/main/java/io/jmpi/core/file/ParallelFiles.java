package io.jmpi.core.file;

import io.jmpi.core.comm.Communicator;
import io.jmpi.spi.FileFactory;

/** Makes parallel files over one communicator. */
public record ParallelFiles(Communicator comm) implements FileFactory {}
