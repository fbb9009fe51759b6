package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Send;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Failure;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The sending end of a partitioned transfer. {@link PartitionOffer} describes its messages. */
public final class PartitionedSending extends Operation {

    /** Started once, by whoever makes the request. */
    public final Send offerSend;

    private final BufView<?> data;
    private final Context context;
    private final PartitionOffer offer;

    /** By partition; made when one first cannot leave as a single frame, and then reused. */
    private final @Nullable Send[] sends;

    private final BitSet ready;
    private int unready;
    private int inFlight;

    PartitionedSending(Context context, BufView<?> data, int partitions, int dest, int tag) {
        super(context, "psend");
        this.context = context;
        this.data = data;
        offer = new PartitionOffer(
                context.home.newContextId(),
                partitions,
                data.bytes() / partitions,
                data.type().signature());
        sends = new Send[partitions];
        ready = new BitSet(partitions);
        offerSend = new Send(context, name);
        offerSend.setBuffer(offer.words(), 0, PartitionOffer.BYTES, MessageTypes.BYTES);
        offerSend.address(dest, tag, false);
        offerSend.setEnvelope(PartitionOffer.envelopeBeside(offerSend.envelope()));
        offerSend.markEssential();
    }

    public long totalBytes() {
        return data.bytes();
    }

    int partitions() {
        return sends.length;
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
    void ready(int @Nullable [] list, int from, int to, boolean active) {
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
                                : PartitionedRequests.noSuchPartition(partition, sends.length));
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
                || context.engine.protocol.outbound.trySendWhole(
                        offerSend.awaitedPeer(), envelope, MessageTypes.BYTES, data.base(), offset, bytes)) {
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
