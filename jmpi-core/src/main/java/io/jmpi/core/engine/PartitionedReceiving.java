package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Status;
import io.jmpi.core.transport.Effort;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a partitioned transfer: one receive for each of the <em>sender's</em> partitions, posted as soon
 * as the request is started and the {@link PartitionOffer} is in.
 */
final class PartitionedReceiving extends Operation {
    /** Started once, by whoever makes the request. */
    final Receive offerReceive;

    final BufView<?> data;
    private final int partitions;
    private final Status status;
    private final long[] offerWords = new long[PartitionOffer.WORDS];

    /** Empty until the offer has been read. */
    private Receive[] receives = {};

    /** Why every start fails, if the offer does not fit the buffer. */
    private @Nullable Failure misfit;

    private boolean awaitsOffer;
    private int unfinished;

    PartitionedReceiving(Context context, BufView<?> data, int partitions, int source, int tag) {
        super(context, "precv");
        this.data = data;
        this.partitions = partitions;
        status = source == Comm.PROC_NULL
                ? MessageStatus.NOBODY
                : new MessageStatus(source, tag, data.count(), data.bytes(), false);
        offerReceive = new Receive(context, name);
        offerReceive.setBuffer(offerWords, 0, PartitionOffer.BYTES, ElementType.BYTE);
        offerReceive.address(source, tag, false);
        offerReceive.envelope = PartitionOffer.envelopeBeside(offerReceive.envelope);
        offerReceive.borrowed = true;
    }

    int partitions() {
        return partitions;
    }

    @Override
    void begin() {
        reset();
        awaitsOffer = !offerReceive.isOver();
        if (awaitsOffer) {
            offerReceive.parent = this;
        } else {
            postReceives();
        }
    }

    private void postReceives() {
        if (offerReceive.failure != null || offerReceive.member == Comm.PROC_NULL) {
            failure = offerReceive.failure;
            complete();
            return;
        }
        if (receives.length == 0) {
            accept(PartitionOffer.of(offerWords));
        }
        failure = misfit;
        unfinished = receives.length;
        for (Receive receive : receives) {
            receive.parent = this;
            receive.begin();
        }
    }

    /** Partitions that do not fit are consumed all the same, so that the sender does not wait for ever. */
    private void accept(PartitionOffer offer) {
        misfit = misfitOf(offer);
        long bytes = misfit == null ? offer.partitionBytes() : 0;
        receives = new Receive[offer.partitions()];
        for (int i = 0; i < receives.length; i++) {
            Receive receive = new Receive(context, name);
            receive.setBuffer(data.base(), data.offset() + i * bytes, bytes, ElementType.BYTE);
            receive.address(offerReceive.member, 0, false);
            receive.envelope = offer.envelopeOf(i);
            receive.borrowed = true;
            receives[i] = receive;
        }
    }

    private @Nullable Failure misfitOf(PartitionOffer offer) {
        long bytes = offer.partitionBytes() * offer.partitions();
        int wanted = data.type().signature();
        if (bytes > 0 && !MessageTypes.agree(offer.type(), wanted)) {
            String sent = MessageTypes.describeBeside(offer.type(), wanted);
            return new Failure(
                    ErrorClass.TYPE, status.source(), "the send holds " + sent + ", but the buffer " + data.type());
        }
        return bytes == data.bytes()
                ? null
                : new Failure(
                        bytes > data.bytes() ? ErrorClass.TRUNCATE : ErrorClass.COUNT,
                        status.source(),
                        "the send holds " + bytes + " bytes, but the buffer " + data.bytes());
    }

    @Override
    void partCompleted() {
        if (awaitsOffer) {
            awaitsOffer = false;
            postReceives();
        } else if (--unfinished == 0) {
            for (Receive receive : receives) {
                if (receive.failure != null) {
                    fail(receive.failure);
                }
            }
            complete();
        }
    }

    boolean arrived(int partition) {
        if (partition < 0 || partition >= partitions) {
            throw exception(PartitionedRequests.noSuchPartition(partition, partitions));
        }
        Engine engine = context.engine;
        return engine.locked(() -> {
            if (!isActive() || isIn(partition)) {
                return true;
            }
            engine.checkHealthy(this);
            engine.progress.onPolled(this);
            engine.progress.step(Effort.HELPING);
            return isIn(partition);
        });
    }

    private boolean isIn(int partition) {
        if (failure != null) {
            throw exception(failure);
        }
        if (awaitsOffer) {
            return false;
        }
        // Both sides divide the same bytes evenly, so the sender's partitions that overlap this one follow by
        // proportion.
        int first = (int) ((long) partition * receives.length / partitions);
        int end = (int) Math.ceilDiv((partition + 1L) * receives.length, partitions);
        for (int i = first; i < end; i++) {
            Receive receive = receives[i];
            if (!receive.isOver()) {
                return false;
            }
            if (receive.failure != null) {
                throw exception(receive.failure);
            }
        }
        return true;
    }

    @Override
    Status status() {
        return status;
    }
}
