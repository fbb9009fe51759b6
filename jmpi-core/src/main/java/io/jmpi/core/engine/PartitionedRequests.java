package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.PartitionedRecv;
import io.jmpi.PartitionedSend;
import io.jmpi.PersistentRequest;
import io.jmpi.Status;
import io.jmpi.spi.BufView;

/** Makes partitioned requests from checked arguments. They enter matching at once, so they match in that order. */
public final class PartitionedRequests {
    private PartitionedRequests() {}

    public static PartitionedSend send(Context context, BufView<?> data, int partitions, int dest, int tag) {
        PartitionedSending sending = new PartitionedSending(context, data, partitions, dest, tag);
        context.engine.start(sending.offerSend);
        return new SendRequest(sending);
    }

    public static PartitionedRecv receive(Context context, BufView<?> data, int partitions, int source, int tag) {
        PartitionedReceiving receiving = new PartitionedReceiving(context, data, partitions, source, tag);
        context.engine.start(receiving.offerReceive);
        return new ReceiveRequest(receiving);
    }

    static Failure noSuchPartition(int partition, int partitions) {
        return new Failure(ErrorClass.ARG, -1, "partition " + partition + " is not among 0 to " + (partitions - 1));
    }

    private abstract static class PersistentView extends RequestView implements PersistentRequest {
        private final Restartable restartable;

        PersistentView(Operation operation) {
            super(operation);
            restartable = new Restartable(operation);
        }

        @Override
        public final void start() {
            restartable.start();
        }

        @Override
        public final Status await() {
            return restartable.await();
        }

        @Override
        public final void close() {
            restartable.close();
        }
    }

    private static final class SendRequest extends PersistentView implements PartitionedSend {
        private final PartitionedSending sending;

        SendRequest(PartitionedSending sending) {
            super(sending);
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
            sending.ready(null, partition, partition + 1);
        }

        @Override
        public void readyRange(int from, int to) {
            if (from > to) {
                throw sending.exception(
                        new Failure(ErrorClass.ARG, -1, "the range from " + from + " to " + to + " runs backwards"));
            }
            sending.ready(null, from, to);
        }

        @Override
        public void readyList(int... partitions) {
            sending.ready(partitions, 0, partitions.length);
        }
    }

    private static final class ReceiveRequest extends PersistentView implements PartitionedRecv {
        private final PartitionedReceiving receiving;

        ReceiveRequest(PartitionedReceiving receiving) {
            super(receiving);
            this.receiving = receiving;
        }

        @Override
        public int partitions() {
            return receiving.partitions();
        }

        @Override
        public boolean arrived(int partition) {
            return receiving.arrived(partition);
        }
    }
}
