package io.jmpi.core.watch;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.RankState;
import io.jmpi.core.observe.Checking;
import io.jmpi.core.operation.Closing;
import io.jmpi.core.operation.LocalRank;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.Progress;
import io.jmpi.core.protocol.Inventory;
import io.jmpi.core.protocol.Notes;
import io.jmpi.core.recovery.Survival;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Watches one rank from the side, at each tick of its helper and when it leaves. It owns the parts that do so, and makes each
 * on first use, so that start-up does not load it.
 */
public final class RankWatch implements Runnable {
    final LocalRank home;
    final Engine engine;
    final Survival survival;
    final @Nullable Checking checks;

    // Set before the helpers start, unless the ranks are threads, whose job watches them.
    private @Nullable Bootstrap launcher;
    private volatile @Nullable Thread mainThread;
    private volatile Set<Thread> otherRanks = Set.of();

    /** Only the thread that ticks uses it. */
    private @Nullable PeerWatch peers;

    /** Under this object's monitor. */
    private @Nullable StallDetector stalls;

    // Under the engine's lock.
    private @Nullable CallComparison comparison;
    private @Nullable Departures departures;
    private @Nullable Inquiries inquiries;
    private long rounds;

    public RankWatch(LocalRank home, Survival survival, @Nullable Checking checks) {
        this.home = home;
        this.survival = survival;
        this.checks = checks;
        engine = home.engine;
    }

    /** Has the ticks report on this rank, whose program runs on the calling thread. Before the helpers start. */
    public void reportTo(Bootstrap bootstrap) {
        launcher = bootstrap;
        mainThread = Thread.currentThread();
    }

    /** For a rank that is a thread, before that starts. {@code job} has the ranks' threads and the one that runs them. */
    public void runsOn(Thread main, Set<Thread> job) {
        otherRanks = job;
        mainThread = main;
    }

    /** One tick, without the lock. */
    @Override
    public void run() {
        peers().tick();
        survival.tick();
        if (launcher != null) {
            stalls().tick();
        }
    }

    /** Whether each call in the last seconds has found the rank in the same wait. */
    public boolean isStalled() {
        return stalls().isStalled();
    }

    public RankState state() {
        return stalls().state();
    }

    /** Leaves the job, and tells whether that went in good order. Call it once. */
    public boolean leave() {
        return engine.close(new Leaving(this));
    }

    /** Whether no launcher sees all ranks, so that they must find a deadlock themselves. */
    boolean isUnwatched() {
        return launcher != null && launcher.statusLine() == null;
    }

    PeerWatch peers() {
        if (peers == null) {
            peers = new PeerWatch(this);
        }
        return peers;
    }

    /** Once the rank's program has its thread. */
    synchronized StallDetector stalls() {
        if (stalls == null) {
            Thread main = Objects.requireNonNull(mainThread);
            stalls = new StallDetector(this, main, otherRanks, launcher == null ? null : launcher.statusLine());
        }
        return stalls;
    }

    // The rest is under the lock.

    CallComparison comparison() {
        if (comparison == null) {
            comparison = new CallComparison(this);
        }
        return comparison;
    }

    Departures departures() {
        if (departures == null) {
            departures = new Departures(this);
        }
        return departures;
    }

    Inquiries inquiries() {
        if (inquiries == null) {
            inquiries = new Inquiries(this);
        }
        return inquiries;
    }

    /** Whether another rank has asked what this one waits for. */
    boolean isAsked() {
        return inquiries != null && inquiries.isAsked();
    }

    /** Whether a peer has finished, or has sent a note that is not yet dealt with. */
    boolean hasNews() {
        for (int rank = 0; rank < engine.protocol.peerCount(); rank++) {
            if (engine.protocol.hasLeft(rank)) {
                return true;
            }
        }
        return engine.protocol.notes.hasArrived() || isAsked() || (comparison != null && comparison.keepsNotes());
    }

    /** Hands the notes that have arrived to those whom they concern. A rank that is leaving answers no questions. */
    void readNotes(long now) {
        for (Notes.Note note; (note = engine.protocol.notes.take()) != null; ) {
            if (note.subject() == Subjects.RECENT_CALLS || note.subject() == Subjects.CALL_TOTALS) {
                comparison().onNote(note);
            } else if (engine.closer() == null) {
                inquiries().onNote(note, now);
            }
        }
    }

    /** A positive number that ties answers to their questions. */
    long newRound() {
        return ++rounds;
    }

    /** A number that grows whenever the rank sends, receives, goes on in shared memory or falls asleep. */
    long activity() {
        long sum = engine.progress.sleeps() + engine.progress.memoryWaitsEnded();
        for (Inventory.Traffic traffic : engine.protocol.inventory.traffic()) {
            sum += traffic.sent() + traffic.received();
        }
        return sum;
    }

    Set<Long> sleeperIds() {
        return engine.progress.sleepers().stream()
                .map(sleeper -> sleeper.thread().threadId())
                .collect(Collectors.toSet());
    }

    /** The closes that threads sleep in. */
    List<Closing> closings() {
        List<Closing> all = new ArrayList<>();
        for (Progress.Sleeper sleeper : engine.progress.sleepers()) {
            if (sleeper.operation() instanceof Closing closing && !closing.isOver()) {
                all.add(closing);
            }
        }
        return all;
    }

    /** If so, a deadlock must not end the job, and hide why. */
    boolean isInCloseThatMayThrow() {
        return closings().stream().anyMatch(closing -> inquiries == null || !inquiries.hasYielded(closing));
    }
}
