package io.jmpi.spi;

import io.jmpi.Buf;
import io.jmpi.PartitionedRecv;
import io.jmpi.PartitionedSend;

/** Makes partitioned requests over one communicator. */
public interface PartitionFactory {
    PartitionedSend send(Buf<?> data, int partitions, int dest, int tag);

    PartitionedRecv receive(Buf<?> data, int partitions, int source, int tag);
}
