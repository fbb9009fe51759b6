package io.jmpi;

import io.jmpi.spi.RuntimeComm;

/**
 * The persistent receive of a {@link PartitionedSend}, whose parts may be read as they arrive. The two buffers must have
 * the same size, but may be divided differently. The request cannot be cancelled.
 */
public interface PartitionedRecv extends PersistentRequest {
    /**
     * Prepares the receive, as {@code MPI_Precv_init} does. It never waits. {@code partitions} must divide the count, and
     * neither source nor tag may be a wildcard.
     */
    static PartitionedRecv create(Comm comm, Buf<?> data, int partitions, int source, int tag) {
        return RuntimeComm.of(comm).partitions().receive(data, partitions, source, tag);
    }

    /** The number of partitions. */
    int partitions();

    /**
     * Tells without waiting whether a partition of the present start may be read. Any thread may call this. It is true
     * while the request is not active, and throws if the receive has failed. The request must be waited for all the same.
     */
    boolean arrived(int partition);
}
