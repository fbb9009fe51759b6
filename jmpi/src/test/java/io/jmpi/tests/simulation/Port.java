package io.jmpi.tests.simulation;

import io.jmpi.core.memory.Payload;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.ProgressThread;
import io.jmpi.core.progress.ProgressView;
import io.jmpi.core.protocol.ProtocolView;
import io.jmpi.core.recovery.BallotView;
import io.jmpi.core.recovery.RecoveryView;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Goes between an engine and a transport, real or simulated. It records the frames, lets other threads run between calls,
 * sleeps by the simulation's clock, and brings the news of a death. The run's {@link Wiretap} sees its ballots, and its
 * {@link Faults} may lose its frames.
 */
final class Port implements Transport, FrameSink {
    private static final int MOST_SPINS = 10;

    @Nullable
    Engine engine;

    private final Run run;
    private final int rank;
    private final int newsPercent;
    private final Transport transport;

    /** Null if the transport's own {@code block} sleeps in the simulation. */
    private final @Nullable Bell bell;

    private @Nullable FrameSink sink;
    private Interest watched = Interest.NONE;
    private boolean saidGoodbye;

    /** How often the helper has had no sleep at all since the rank began to leave, and so watches nothing. */
    private int spins;

    /** What this rank has yet to hear of. */
    private final Deque<Loss> news = new ArrayDeque<>();

    /** The ballots that a mutation has made up, for the next poll. */
    private final Deque<Forgery> forgeries = new ArrayDeque<>();

    private record Loss(int peer, boolean certain) {}

    private record Forgery(int peer, int kind, BallotView ballot) {}

    Port(Run run, int rank, Transport transport, @Nullable Bell bell) {
        this.run = run;
        this.rank = rank;
        this.transport = transport;
        this.bell = bell;
        newsPercent = run.oneOf(1, 5, 100);
    }

    void tellOfLoss(int peer, boolean certain) {
        run.record(rank, "news of a loss", peer, 0);
        if (run.mutation != Mutation.HIDE_DEATH) {
            news.add(new Loss(peer, certain || run.mutation == Mutation.SKIP_VOTE));
        }
        if (hasNews()) {
            transport.wake();
        }
    }

    @Override
    public boolean trySend(int peer, int kind, long first, long second, Object base, long offset, int bytes) {
        run.turns.perhapsPreempt();
        int flagged = run.mutation == Mutation.IGNORE_URGENCY ? kind & ~URGENT : kind;
        Run.require(
                !saidGoodbye, () -> "rank " + rank + " sent " + ProtocolView.frameName(kind) + " after its goodbye");
        boolean note = ProtocolView.isNote(kind);
        BallotView ballot = note && offset == 0 ? BallotView.of(first, (long[]) base) : null;
        if (ballot != null) {
            run.wiretap.beforeBallot(rank, peer, ballot);
        }
        if (run.faults.loses(rank, peer)
                || (note && run.mutation == Mutation.DROP_REVOKED && RecoveryView.isRevocation(first))) {
            run.record(rank, "frame lost", peer, first);
            return true;
        }
        Object data = ballot != null && run.mutation == Mutation.BLANK_OFFER ? ballot.withBlankOffer() : base;
        boolean sent = transport.trySend(peer, flagged, first, second, data, offset, bytes);
        if (sent) {
            run.record(rank, "frame out", peer, first);
        }
        if (sent && ballot != null) {
            afterBallot(peer, kind, ballot);
        }
        return sent;
    }

    private void afterBallot(int peer, int kind, BallotView ballot) {
        run.wiretap.afterBallot(rank, peer, ballot);
        if (run.mutation == Mutation.FORGE_HOLDING && ballot.step() == BallotView.Step.PROPOSAL) {
            forgeries.add(new Forgery(peer, kind, ballot));
        }
    }

    @Override
    public int trySendPieces(int peer, int kind, Object base, long offset, int bytes, int pieceBytes) {
        run.turns.perhapsPreempt();
        int flagged = run.mutation == Mutation.IGNORE_URGENCY ? kind & ~URGENT : kind;
        // A short length leaves the rest to come later, as a sender that is preempted does.
        int some = run.chance(50) ? bytes : Math.min(bytes, 2 * pieceBytes);
        int frames = run.faults.loses(rank, peer)
                ? 0
                : transport.trySendPieces(peer, flagged, base, offset, some, pieceBytes);
        if (frames > 0) {
            run.record(rank, "pieces out", peer, frames);
        }
        return frames;
    }

    @Override
    public long tryTake(int peer, int kind, long first, Object base, long offset, long room, int spinNanos) {
        long bytes = transport.tryTake(peer, kind, first, base, offset, room, 0);
        for (int spins = spinNanos > 0 ? run.below(20) : 0; bytes < 0 && spins > 0; spins--) {
            run.turns.pass();
            bytes = transport.tryTake(peer, kind, first, base, offset, room, 0);
        }
        if (bytes >= 0) {
            run.record(rank, "message taken", peer, first);
        }
        return bytes;
    }

    @Override
    public long tryTakePieces(int kind, Object base, long offset, int room) {
        long taken = transport.tryTakePieces(kind, base, offset, room);
        if (taken != 0) {
            run.record(rank, "pieces taken", rank, taken >>> 32);
        }
        return taken;
    }

    @Override
    public int poll(Effort effort) {
        int work = transport.poll(effort);
        for (; !news.isEmpty() && (run.calm || run.chance(newsPercent)); work++) {
            Loss loss = news.remove();
            if (loss.certain) {
                onPeerDied(loss.peer, "it was killed");
            } else {
                onPeerLost(loss.peer, "it does not answer");
            }
        }
        for (Forgery forged; (forged = forgeries.poll()) != null; work++) {
            MemorySegment words = MemorySegment.ofArray(forged.ballot.holdingInReply());
            int bytes = (int) words.byteSize();
            onFrame(forged.peer, forged.kind, BallotView.SUBJECT, bytes, Payload.of(words), 0, bytes);
        }
        return work;
    }

    @Override
    public boolean watch(Interest interest) {
        run.turns.perhapsPreempt();
        watched = interest;
        boolean quiet = transport.watch(interest) && !hasNews();
        run.turns.perhapsPreempt();
        return quiet;
    }

    private boolean hasNews() {
        return !(news.isEmpty() && forgeries.isEmpty()) && watched == Interest.ANYTHING;
    }

    /** Until the ranks leave, no tick ever comes, since it would hide a lost wake-up. The retries of a backlog do. */
    @Override
    public void block(long nanos) {
        if (bell == null) {
            transport.block(nanos);
            return;
        }
        Bell own = bell;
        Engine owner = Objects.requireNonNull(engine);
        boolean retry = nanos <= ProgressThread.TICK_NANOS && ProgressView.isRetrying(owner);
        boolean timed = retry || (run.closing && nanos <= ProgressThread.TICK_NANOS);
        spins += owner.closer() != null && bell.rings() ? 1 : 0;
        Run.require(spins < MOST_SPINS, () -> "the helper of rank " + rank + " spins while its rank leaves");
        run.turns.await(() -> nanos == 0 || own.rings(), timed ? nanos : Engine.FOREVER);
        run.reached.add(bell.rings() ? "helper woken" : retry ? "backlog retried" : "helper went on");
        bell.answer();
    }

    @Override
    public void wake() {
        if (run.mutation != Mutation.LOSE_WAKE || run.closing) {
            transport.wake();
        }
    }

    @Override
    public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
        run.record(rank, ProtocolView.frameName(kind), peer, first);
        return Objects.requireNonNull(sink).onFrame(peer, kind, first, second, payload, offset, bytes);
    }

    @Override
    public void onPeerLost(int peer, String cause) {
        run.record(rank, "peer lost", peer, 0);
        Objects.requireNonNull(sink).onPeerLost(peer, cause);
    }

    @Override
    public void onPeerDied(int peer, String cause) {
        run.record(rank, "peer died", peer, 0);
        Objects.requireNonNull(sink).onPeerDied(peer, cause);
    }

    @Override
    public boolean leave() {
        saidGoodbye = true;
        return transport.leave();
    }

    @Override
    public void exclude(int peer) {
        run.faults.exclude(rank, peer);
    }

    @Override
    public void checkPeers(BitSet awaited) {
        checkExclusion();
    }

    @Override
    public void checkExclusion() {
        if (run.faults.isExcluded(rank)) {
            onPeerDied(rank, "the other ranks have given it up");
        }
    }

    /** A goodbye is lost as any frame is. */
    @Override
    public boolean hasLeft(int peer) {
        return !run.faults.loses(peer, rank) && transport.hasLeft(peer);
    }

    @Override
    public void attach(FrameSink frames) {
        sink = frames;
        transport.attach(this);
    }

    // The rest only passes on.

    @Override
    public int framesWanted() {
        return Objects.requireNonNull(sink).framesWanted();
    }

    @Override
    public int pieceBytes(long messageBytes) {
        return transport.pieceBytes(messageBytes);
    }

    @Override
    public int packedPieceBytes(long messageBytes) {
        return transport.packedPieceBytes(messageBytes);
    }

    @Override
    public long eagerLimit() {
        return transport.eagerLimit();
    }

    @Override
    public @Nullable BulkMover bulk(int peer) {
        return transport.bulk(peer);
    }

    @Override
    public boolean alwaysSeesLeaving(int peer) {
        return transport.alwaysSeesLeaving(peer);
    }

    @Override
    public void revokePulls(int peer) {
        transport.revokePulls(peer);
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        transport.addCounters(counters);
    }

    @Override
    public void close() {
        transport.close();
    }
}
