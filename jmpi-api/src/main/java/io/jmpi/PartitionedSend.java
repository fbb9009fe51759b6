package io.jmpi;

import io.jmpi.spi.RuntimeComm;

/**
 * A persistent send whose buffer is handed over in equal parts, typically by the threads that fill them. After each
 * {@link #start()}, every partition must be made ready exactly once. It leaves at once, and must not be changed until the
 * request completes. The request cannot be cancelled.
 *
 * <p>It matches only a {@link PartitionedRecv}, once and for good. Those with the same communicator, ranks and tag match
 * in the order in which they were made.
 */
public interface PartitionedSend extends PersistentRequest {
    /** Prepares the send, as {@code MPI_Psend_init} does. It never waits. {@code partitions} must divide the count. */
    static PartitionedSend create(Comm comm, Buf<?> data, int partitions, int dest, int tag) {
        return RuntimeComm.of(comm).partitions().send(data, partitions, dest, tag);
    }

    /** The number of partitions. */
    int partitions();

    /** Sends a partition, without waiting. Any thread may call this. */
    void ready(int partition);

    /** Sends the partitions from {@code from} up to but not including {@code to}, or none if it throws. */
    void readyRange(int from, int to);

    /** Sends the listed partitions, or none if it throws. */
    void readyList(int... partitions);
}
