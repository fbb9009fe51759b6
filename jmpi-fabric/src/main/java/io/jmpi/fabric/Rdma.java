package io.jmpi.fabric;

import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.RemoteMemory;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins all that a transport does on a {@link OneSidedWire}, apart from the {@link RmaMover}: it hands {@link Signals} to
 * the pipeline and to the two sides of puts and gets, and moves them along.
 */
final class Rdma implements RemoteMemory {
    final Registry registry;

    /** Whether {@link #advance} has anything to look at. */
    boolean busy;

    /** Whether the inbox must pass every frame through {@link #intercept}, and not only signals. */
    boolean holdsFrames;

    private final OneSidedWire wire;
    private final Peers peers;
    private final boolean device;
    private final boolean survives;
    private final Runnable onBusy;
    private final Staging staging;
    private final Signals signals;
    private final PieceSender sender;
    private final PieceReceiver receiver;
    private final Shares shares;
    private final Links links;
    private final long[] words = new long[Signals.WORDS];
    private boolean stopped;

    /** {@code onBusy} is run when a call from outside the transport has left work for polls. */
    Rdma(OneSidedWire wire, Clock clock, Peers peers, Outbox outbox, boolean survives, Runnable onBusy) {
        this.wire = wire;
        this.peers = peers;
        this.survives = survives;
        this.onBusy = onBusy;
        device = wire.isDevice();
        registry = new Registry(wire, survives);
        staging = new Staging(wire, clock);
        signals = new Signals(outbox);
        sender = new PieceSender(wire, staging, signals, clock);
        receiver = new PieceReceiver(wire, peers, staging, signals);
        Runnable onWork = this::onWork;
        shares = new Shares(registry, signals, onWork);
        links = new Links(wire, peers, staging, registry, signals, onWork);
    }

    private void onWork() {
        busy = !stopped;
        onBusy.run();
    }

    @Override
    public boolean isDevice() {
        return device;
    }

    @Override
    public void adopt(long address, long bytes) {
        if (!stopped) {
            registry.adopt(address, bytes);
        }
    }

    @Override
    public void forget(long address) {
        registry.forget(address);
    }

    /** A job that survives frees a window that a lost peer may be writing to, so that write must end with the key. */
    @Override
    public boolean canShare() {
        return !survives || wire.deregistersAtOnce();
    }

    @Override
    public @Nullable Share share(long address, long bytes) {
        return stopped || !canShare() ? null : shares.add(address, bytes);
    }

    @Override
    public RemoteMemory.Link link(int peer, long shareId) {
        return links.add(peers.get(peer), shareId);
    }

    /** No provider can cancel a transfer, so one on the program's memory could be ended only with all other peers. */
    @Override
    public boolean takesAddresses() {
        return !survives;
    }

    /** See {@link io.jmpi.core.transport.Transport#trySendPieces}. */
    int trySendPieces(Peer peer, int kind, Object base, long offset, int bytes, int frameBytes) {
        int frames = stopped ? 0 : sender.trySend(peer, kind, base, offset, bytes, frameBytes);
        busy |= frames != 0;
        return frames;
    }

    long bytesStaged() {
        return sender.bytesStaged;
    }

    /** Takes a signal, or a frame that must wait behind a piece. Returns false if the frame is the sink's now. */
    boolean intercept(Peer peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
        if (kind != Packet.OWN_KIND) {
            return receiver.hold(peer, kind, first, second, payload, offset, bytes);
        } else if (stopped || peer.retired) {
            return true;
        }
        boolean whole = bytes == Signals.WORDS * Long.BYTES;
        if (whole) {
            payload.copyTo(offset, words, 0, bytes);
        }
        if (!whole || first != (int) first || !onSignal(peer, (int) first, second)) {
            peers.lose(peer, "it sent a malformed frame about RDMA; all ranks need the same version of jmpi");
        }
        busy = true;
        holdsFrames = receiver.isBusy();
        return true;
    }

    private boolean onSignal(Peer peer, int subject, long value) {
        switch (subject) {
            case Signals.MAY_STAGE -> receiver.onQuestion(peer);
            case Signals.STAGING -> sender.onAnswer(peer, value != 0);
            case Signals.PIECE -> {
                return receiver.onPiece(peer, value, words[0], words[1], words[2]);
            }
            case Signals.TAKEN -> {
                return sender.onTaken(peer, value);
            }
            case Signals.OPEN -> shares.onOpen(peer, value);
            case Signals.GRANT -> links.onGrant(peer, value, words[0], words[1]);
            case Signals.RECALL -> links.onRecall(peer, value);
            case Signals.RETURNED -> shares.onReturned(peer, value);
            default -> {
                return false;
            }
        }
        return true;
    }

    /** After the wire's progress. Returns how many things it did. */
    int advance(FrameSink sink) {
        int work = receiver.advance(sink);
        holdsFrames = receiver.isBusy();
        work += links.advance();
        if (!stopped) {
            sender.sweep();
            work += shares.advance() + signals.flush();
        }
        busy = !stopped && (holdsFrames || sender.isBusy() || links.isBusy() || shares.isBusy() || signals.isBusy());
        return work;
    }

    /** For a peer that has just retired. It may be called from within the sink. */
    void onGivenUp(Peer peer) {
        sender.sweep();
        shares.onGivenUp(peer);
        busy = !stopped;
    }

    /** Winds up, and returns true once a goodbye may follow: no peer then needs this rank's memory, nor it theirs. */
    boolean isReadyToLeave() {
        shares.recallAll();
        busy |= shares.isBusy();
        return !sender.owesData() && !links.isBusy() && !shares.isBusy() && !signals.isBusy();
    }

    /** The rank has failed or is closing: ends all transfers, and then all keys to the program's memory. */
    void stop() {
        if (!stopped) {
            stopped = true;
            busy = false;
            links.stopped = true;
            receiver.stop();
            if (staging.hasTransfersInFlight()) {
                wire.stopDuringRead();
            }
            registry.closeAll();
        }
    }

    long bytesCopied() {
        return staging.bytesCopied;
    }

    void addCounters(Map<String, Long> counters) {
        counters.put("fabric.bytes.staged", sender.bytesStaged);
        counters.put("fabric.bytes.put", links.bytesPut);
        counters.put("fabric.bytes.got", links.bytesGot);
    }
}
