package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.spi.BufView;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The sending end of a partitioned transfer. {@link PartitionOffer} describes its messages. */
final class PartitionedSending extends Operation {

    /** Started once, by whoever makes the request. */
    final Send offerSend;

    final BufView<?> data;
    private final PartitionOffer offer;

    /** By partition; made when one first cannot leave as a single frame, and then reused. */
    private final @Nullable Send[] sends;

    private final BitSet ready;
    private int unready;
    private int inFlight;

    PartitionedSending(Context context, BufView<?> data, int partitions, int dest, int tag) {
        super(context, "psend");
        this.data = data;
        offer = new PartitionOffer(
                context.engine.newContextId(),
                partitions,
                data.bytes() / partitions,
                data.type().signature());
        sends = new Send[partitions];
        ready = new BitSet(partitions);
        offerSend = new Send(context, name);
        offerSend.setBuffer(offer.words(), 0, PartitionOffer.BYTES, MessageTypes.BYTES);
        offerSend.address(dest, tag, false);
        offerSend.envelope = PartitionOffer.envelopeBeside(offerSend.envelope);
        offerSend.borrowed = true;
    }

    int partitions() {
        return sends.length;
    }

    @Override
    void begin() {
        reset();
        ready.clear();
        unready = sends.length;
        if (!offerSend.isOver()) {
            inFlight++;
            offerSend.parent = this;
        }
    }

    /** Sends the partitions {@code from} to {@code to - 1}, or those at these places of the list if there is one. */
    void ready(int @Nullable [] list, int from, int to) {
        Engine engine = context.engine;
        engine.lock.lock();
        try {
            engine.checkHealthy(this);
            if (!isActive()) {
                throw exception(new Failure(ErrorClass.REQUEST, -1, "the request has not been started"));
            }
            claim(list, from, to);
            for (int i = from; i < to; i++) {
                send(list == null ? i : list[i]);
            }
            engine.exit();
        } catch (RuntimeException e) {
            engine.exit();
            throw e;
        } catch (Error e) {
            engine.fatal = e;
            engine.exit();
            throw e;
        }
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
        if (offerSend.peer < 0
                || context.engine.outbound.trySendWhole(
                        offerSend.peer, envelope, MessageTypes.BYTES, data.base(), offset, bytes)) {
            partCompleted();
            return;
        }
        Send send = sends[partition];
        if (send == null) {
            send = new Send(context, name);
            send.address(offerSend.member, 0, false);
            send.envelope = envelope;
            send.borrowed = true;
            sends[partition] = send;
        }
        send.setBuffer(data.base(), offset, bytes, MessageTypes.BYTES);
        send.parent = this;
        send.begin();
    }

    @Override
    void partCompleted() {
        if (--inFlight > 0 || unready > 0) {
            return;
        }
        failure = offerSend.failure;
        for (Send send : sends) {
            if (send != null && send.failure != null) {
                fail(send.failure);
                send.failure = null; // the next start may not use this part
            }
        }
        complete();
    }
}
