package io.jmpi.core.operation;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.PartitionedRecv;
import io.jmpi.Status;
import io.jmpi.core.protocol.MessageStatus;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a partitioned transfer: one receive for each of the <em>sender's</em> partitions, posted as soon
 * as the request is started and the {@link PartitionOffer} is in.
 */
public final class PartitionedReceiving extends Operation {
    private final Receive offerReceive;
    private final BufView<?> data;
    private final Context context;
    private final int partitions;
    private final Status status;
    private final long[] offerWords = new long[PartitionOffer.WORDS];

    /** Empty until the offer has been read. */
    private Receive[] receives = {};

    /** Why every start fails, if the offer does not fit the buffer. */
    private @Nullable Failure misfit;

    private boolean awaitsOffer;
    private int unfinished;

    private PartitionedReceiving(Context context, BufView<?> data, int partitions, int source, int tag) {
        super(context, "precv");
        this.context = context;
        this.data = data;
        this.partitions = partitions;
        status = source == Comm.PROC_NULL
                ? MessageStatus.NOBODY
                : new MessageStatus(source, tag, data.count(), data.bytes(), false);
        offerReceive = new Receive(context, name);
        offerReceive.aim(offerWords, 0, PartitionOffer.BYTES, ElementType.BYTE, source, tag);
        offerReceive.setEnvelope(PartitionOffer.envelopeBeside(offerReceive.envelope()));
        offerReceive.markEssential();
    }

    /** Takes checked arguments. The request enters matching at once, so requests match in the order of their making. */
    public static PartitionedRecv request(Context context, BufView<?> data, int partitions, int source, int tag) {
        PartitionedReceiving receiving = new PartitionedReceiving(context, data, partitions, source, tag);
        var _ = context.start(receiving.offerReceive);
        return receiving.new Handle();
    }

    private final class Handle extends Restartable implements PartitionedRecv {
        Handle() {
            super(PartitionedReceiving.this, false);
        }

        @Override
        public int partitions() {
            return partitions;
        }

        @Override
        public boolean arrived(int partition) {
            if (partition < 0 || partition >= partitions) {
                throw exception(PartitionOffer.noSuchPartition(partition, partitions));
            }
            boolean active = isActive();
            return context.engine.locked(() -> !active || isIn(partition) || isInAfterPoll(partition));
        }
    }

    @Override
    public void begin() {
        reset();
        awaitsOffer = !offerReceive.isOver();
        if (awaitsOffer) {
            offerReceive.attachTo(this);
        } else {
            postReceives();
        }
    }

    private void postReceives() {
        if (offerReceive.failure() != null || offerReceive.awaitedMember() == Comm.PROC_NULL) {
            fail(offerReceive.failure());
            complete();
            return;
        }
        if (receives.length == 0) {
            accept(PartitionOffer.of(offerWords));
        }
        fail(misfit);
        unfinished = receives.length;
        for (Receive receive : receives) {
            receive.beginFor(this);
        }
    }

    /** Partitions that do not fit are consumed all the same, so that the sender does not wait for ever. */
    private void accept(PartitionOffer offer) {
        misfit = misfitOf(offer);
        long bytes = misfit == null ? offer.partitionBytes() : 0;
        receives = new Receive[offer.partitions()];
        for (int i = 0; i < receives.length; i++) {
            Receive receive = new Receive(context, name);
            receive.aim(data.base(), data.offset() + i * bytes, bytes, ElementType.BYTE, status.source(), 0);
            receive.setEnvelope(offer.envelopeOf(i));
            receive.markEssential();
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
    protected void partCompleted() {
        if (awaitsOffer) {
            awaitsOffer = false;
            postReceives();
        } else if (--unfinished == 0) {
            for (Receive receive : receives) {
                fail(receive.failure());
            }
            complete();
        }
    }

    private boolean isInAfterPoll(int partition) {
        context.engine.pollLocked(this);
        return isIn(partition);
    }

    private boolean isIn(int partition) {
        throwIf(failure());
        if (awaitsOffer) {
            return false;
        }
        // Both sides divide the same bytes evenly, so the sender's partitions that overlap it follow by proportion.
        int first = (int) ((long) partition * receives.length / partitions);
        int end = (int) Math.ceilDiv((partition + 1L) * receives.length, partitions);
        for (int i = first; i < end; i++) {
            Receive receive = receives[i];
            if (!receive.isOver()) {
                return false;
            }
            throwIf(receive.failure());
        }
        return true;
    }

    private void throwIf(@Nullable Failure why) {
        if (why != null) {
            throw exception(why);
        }
    }

    /** The message has the address of its offer. */
    @Override
    public Receive incoming() {
        return offerReceive;
    }

    public long totalBytes() {
        return data.bytes();
    }

    @Override
    public Status status() {
        return status;
    }
}
