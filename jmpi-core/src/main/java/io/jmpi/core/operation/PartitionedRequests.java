package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.PartitionedRecv;
import io.jmpi.PartitionedSend;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Failure;

/** Makes partitioned requests from checked arguments. They enter matching at once, so they match in that order. */
public final class PartitionedRequests {
    private PartitionedRequests() {}

    public static PartitionedSend send(Context context, BufView<?> data, int partitions, int dest, int tag) {
        PartitionedSending sending = new PartitionedSending(context, data, partitions, dest, tag);
        var _ = context.start(sending.offerSend);
        return new SendRequest(sending);
    }

    public static PartitionedRecv receive(Context context, BufView<?> data, int partitions, int source, int tag) {
        PartitionedReceiving receiving = new PartitionedReceiving(context, data, partitions, source, tag);
        var _ = context.start(receiving.offerReceive);
        return new ReceiveRequest(receiving);
    }

    static Failure noSuchPartition(int partition, int partitions) {
        return new Failure(ErrorClass.ARG, -1, "partition " + partition + " is not among 0 to " + (partitions - 1));
    }

    private static final class SendRequest extends Restartable implements PartitionedSend {
        private final PartitionedSending sending;

        SendRequest(PartitionedSending sending) {
            super(sending, false);
            this.sending = sending;
        }

        @Override
        public int partitions() {
            return sending.partitions();
        }

        @Override
        public void ready(int partition) {
            if (partition >= partitions()) { // here, so that the end of the range cannot overflow
                throw sending.exception(noSuchPartition(partition, partitions()));
            }
            sending.ready(null, partition, partition + 1, isActive());
        }

        @Override
        public void readyRange(int from, int to) {
            if (from > to) {
                throw sending.exception(
                        new Failure(ErrorClass.ARG, -1, "the range from " + from + " to " + to + " runs backwards"));
            }
            sending.ready(null, from, to, isActive());
        }

        @Override
        public void readyList(int... partitions) {
            sending.ready(partitions, 0, partitions.length, isActive());
        }
    }

    private static final class ReceiveRequest extends Restartable implements PartitionedRecv {
        private final PartitionedReceiving receiving;

        ReceiveRequest(PartitionedReceiving receiving) {
            super(receiving, false);
            this.receiving = receiving;
        }

        @Override
        public int partitions() {
            return receiving.partitions();
        }

        @Override
        public boolean arrived(int partition) {
            return receiving.arrived(partition, isActive());
        }
    }
}
