package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.PartitionedRecv;
import io.jmpi.PartitionedSend;
import io.jmpi.core.operation.PartitionedReceiving;
import io.jmpi.core.operation.PartitionedSending;
import io.jmpi.spi.BufView;
import io.jmpi.spi.PartitionFactory;

/** Makes partitioned requests over one communicator. */
record Partitions(Communicator comm) implements PartitionFactory {
    /** The receiver keeps a request for each of the sender's partitions. */
    private static final int MOST_PARTITIONS = 1 << 20;

    @Override
    public PartitionedSend send(Buf<?> data, int partitions, int dest, int tag) {
        comm.check.destination("psend", dest, tag);
        BufView<?> view = divisible("psend", data, partitions, false);
        return PartitionedSending.request(comm.membership().context(), view, partitions, dest, tag);
    }

    @Override
    public PartitionedRecv receive(Buf<?> data, int partitions, int source, int tag) {
        comm.check.source("precv", source, tag);
        if (source == Comm.ANY_SOURCE) {
            throw comm.check.error(ErrorClass.RANK, "precv", "a partitioned receive cannot take ANY_SOURCE");
        }
        if (tag == Comm.ANY_TAG) {
            throw comm.check.error(ErrorClass.TAG, "precv", "a partitioned receive cannot take ANY_TAG");
        }
        BufView<?> view = divisible("precv", data, partitions, true);
        return PartitionedReceiving.request(comm.membership().context(), view, partitions, source, tag);
    }

    private BufView<?> divisible(String operation, Buf<?> data, int partitions, boolean written) {
        BufView<?> view = comm.check.sharedView(operation, data, written);
        if (partitions < 1 || partitions > MOST_PARTITIONS) {
            throw comm.check.error(
                    ErrorClass.ARG,
                    operation,
                    "there must be 1 to " + MOST_PARTITIONS + " partitions, not " + partitions);
        }
        if (data.count() % partitions != 0) {
            throw comm.check.error(
                    ErrorClass.COUNT,
                    operation,
                    data.count() + " elements do not make " + partitions + " equal partitions");
        }
        return view;
    }
}
