package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.PartitionedSend;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Send;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Failure;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The sending end of a partitioned transfer. {@link PartitionOffer} describes its messages. */
public final class PartitionedSending extends Operation {
    /** Started once, when the request is made. */
    public final Send offerSend;

    private final BufView<?> data;
    private final Context context;
    private final PartitionOffer offer;

    /** By partition; made when one first cannot leave as a single frame, and then reused. */
    private final @Nullable Send[] sends;

    private final BitSet ready;
    private int unready;
    private int inFlight;

    private PartitionedSending(Context context, BufView<?> data, int partitions, int dest, int tag) {
        super(context, "psend");
        this.context = context;
        this.data = data;
        int type = data.type().signature();
        offer = new PartitionOffer(context.home.newContextId(), partitions, data.bytes() / partitions, type);
        sends = new Send[partitions];
        ready = new BitSet(partitions);
        offerSend = new Send(context, name);
        Messaging.aim(offerSend, offer.words(), 0, PartitionOffer.BYTES, ElementType.BYTE, dest, tag);
        offerSend.setEnvelope(PartitionOffer.envelopeBeside(offerSend.envelope()));
        offerSend.markEssential();
    }

    /** Takes checked arguments. The request enters matching at once, so requests match in the order of their making. */
    public static PartitionedSend request(Context context, BufView<?> data, int partitions, int dest, int tag) {
        PartitionedSending sending = new PartitionedSending(context, data, partitions, dest, tag);
        var _ = context.start(sending.offerSend);
        return sending.new Handle();
    }

    private final class Handle extends Restartable implements PartitionedSend {
        Handle() {
            super(PartitionedSending.this, false);
        }

        @Override
        public int partitions() {
            return sends.length;
        }

        @Override
        public void ready(int partition) {
            if (partition >= sends.length) { // here, so that the end of the range cannot overflow
                throw exception(PartitionOffer.noSuchPartition(partition, sends.length));
            }
            sendReady(null, partition, partition + 1, isActive());
        }

        @Override
        public void readyRange(int from, int to) {
            if (from > to) {
                String detail = "the range from " + from + " to " + to + " runs backwards";
                throw exception(new Failure(ErrorClass.ARG, -1, detail));
            }
            sendReady(null, from, to, isActive());
        }

        @Override
        public void readyList(int... partitions) {
            sendReady(partitions, 0, partitions.length, isActive());
        }
    }

    public long totalBytes() {
        return data.bytes();
    }

    @Override
    public void begin() {
        reset();
        ready.clear();
        unready = sends.length;
        if (!offerSend.isOver()) {
            inFlight++;
            offerSend.attachTo(this);
        }
    }

    /** Sends the partitions {@code from} to {@code to - 1}, or those at these places of the list if there is one. */
    private void sendReady(int @Nullable [] list, int from, int to, boolean active) {
        context.engine.runLocked(() -> {
            context.engine.health.require(this);
            if (!active) {
                throw exception(new Failure(ErrorClass.REQUEST, -1, "the request has not been started"));
            }
            claim(list, from, to);
            for (int i = from; i < to; i++) {
                send(list == null ? i : list[i]);
            }
        });
    }

    /** Marks them all as ready, or none. */
    private void claim(int @Nullable [] list, int from, int to) {
        for (int i = from; i < to; i++) {
            int partition = list == null ? i : list[i];
            boolean exists = partition >= 0 && partition < sends.length;
            if (!exists || ready.get(partition)) {
                for (int earlier = from; earlier < i; earlier++) {
                    ready.clear(list == null ? earlier : list[earlier]);
                }
                throw exception(
                        exists
                                ? new Failure(ErrorClass.REQUEST, -1, "partition " + partition + " is ready already")
                                : PartitionOffer.noSuchPartition(partition, sends.length));
            }
            ready.set(partition);
        }
    }

    private void send(int partition) {
        long envelope = offer.envelopeOf(partition);
        long bytes = offer.partitionBytes();
        long offset = data.offset() + partition * bytes;
        unready--;
        inFlight++;
        if (offerSend.awaitedPeer() < 0
                || (context.messagesSeemSound()
                        && context.engine.protocol.outbound.trySendWhole(
                                offerSend.awaitedPeer(), envelope, MessageTypes.BYTES, data.base(), offset, bytes))) {
            partCompleted();
            return;
        }
        Send send = sends[partition];
        if (send == null) {
            send = new Send(context, name);
            send.address(offerSend.awaitedMember(), 0, false);
            send.setEnvelope(envelope);
            send.markEssential();
            sends[partition] = send;
        }
        send.setBuffer(data.base(), offset, bytes, MessageTypes.BYTES);
        send.beginFor(this);
    }

    @Override
    protected void partCompleted() {
        if (--inFlight > 0 || unready > 0) {
            return;
        }
        fail(offerSend.failure());
        for (int i = 0; i < sends.length; i++) {
            Send send = sends[i];
            if (send != null && send.failure() != null) {
                fail(send.failure());
                sends[i] = null; // the next start may not use this part
            }
        }
        complete();
    }
}
