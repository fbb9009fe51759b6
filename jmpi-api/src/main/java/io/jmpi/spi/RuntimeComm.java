package io.jmpi.spi;

import io.jmpi.Comm;

/** How the API's static factories reach the runtime behind a communicator. */
public interface RuntimeComm extends Comm {
    WindowFactory windows();

    FileFactory files();

    TopologyFactory topologies();

    PartitionFactory partitions();

    TaskPoolFactory pools();
}
