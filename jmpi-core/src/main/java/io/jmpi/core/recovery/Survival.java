package io.jmpi.core.recovery;

import io.jmpi.ErrorClass;
import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.core.identity.Acquaintances;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.LocalRank;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Damage;
import io.jmpi.core.protocol.Notes;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.spi.Failure;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What a rank does about its {@link Damage}: it gets verdicts on lost peers, spreads revocations, and runs agreements. It owns the parts
 * that do so, and makes each on first use. Its state is under the engine's lock, which its public methods take.
 */
public final class Survival implements Notes.Reader {
    private final LocalRank home;
    private final Engine engine;
    private final Damage damage;

    /** Set before the helpers start, and only if the job survives. */
    private @Nullable Arbiter arbiter;

    // A tick reads these without the lock, as hints.
    private @Nullable Agreements agreements;
    private @Nullable Revocations revocations;

    private @Nullable AbortNotice abortNotice;
    private int lossesSeen;
    private boolean awaitsVerdict;

    public Survival(LocalRank home) {
        this.home = home;
        engine = home.engine;
        damage = engine.protocol.damage;
        engine.protocol.notes.reader = this;
    }

    /** For a job that survives under jmpiexec, before the helpers start. {@code dead} has the ranks that died as it started. */
    public void relyOn(JobControl launcher, Acquaintances acquaintances, BitSet dead) {
        LauncherVerdicts verdicts = new LauncherVerdicts(this, engine, launcher, acquaintances);
        arbiter = verdicts;
        engine.protocol.survives = true;
        for (int rank = dead.nextSetBit(0); rank >= 0; rank = dead.nextSetBit(rank + 1)) {
            engine.protocol.failDeadPeer(rank, "it died while the job started");
        }
        launcher.listen(verdicts);
    }

    /** The same for any other job that survives. */
    public void relyOnMajority() {
        arbiter = new MajorityVote(engine, home.settings.get(CoreSettings.PEER_TIMEOUT));
        engine.protocol.survives = true;
    }

    /** The context has both groups, if it is an intercommunicator's. */
    public void revoke(Context context) {
        engine.runLocked(() -> {
            engine.health.require(context.standIn("revoke"));
            revocations().onNews(Subjects.REVOKED, context.id, engine.protocol.rank);
        });
    }

    /** Returns what all the living members decide. */
    public Outcome agree(Context context, boolean shrinks, Outcome own) {
        Consensus consensus = engine.locked(() -> {
            engine.health.require(context.standIn(shrinks ? "shrink" : "agree"));
            return agreements().begin(context, shrinks, own);
        });
        engine.run(consensus);
        return consensus.decision();
    }

    /** For a rank with no launcher that is about to fail for a reason of the program's. */
    public void announceAbort() {
        if (arbiter != null) {
            engine.runLocked(() -> {
                if (engine.health.isSound()) {
                    abortNotice().give();
                }
            });
        }
    }

    /** Under the lock: whether ranks may rightly have made different numbers of collective calls. */
    public boolean hasCutCallsShort() {
        return revocations != null || !damage.lost.isEmpty();
    }

    /** From the thread that ticks. */
    public void tick() {
        if (damage.count != 0 || agreements != null) {
            engine.runLocked(
                    new Runnable() { // no lambda: see ProgressThread.tick
                        @Override
                        public void run() {
                            reconsider();
                        }
                    });
        }
        if (arbiter != null) {
            arbiter.afterTick();
        }
    }

    /** Under the lock: acts on all that has changed. */
    void reconsider() {
        if (engine.protocol.hasFinished()) {
            return; // it can ask for no votes, and needs none
        }
        if (engine.health.isSound() && !damage.lost.isEmpty()) {
            seekVerdicts();
        }
        if (engine.health.isSound() && revocations != null) {
            revocations.reconsider();
        }
        if (engine.health.isSound() && agreements != null) {
            agreements.reconsider();
        }
    }

    private void seekVerdicts() {
        BitSet suspects = (BitSet) damage.lost.clone();
        suspects.andNot(damage.dead);
        // Nobody decides between jobs that have no launcher in common.
        BitSet unjudged = new BitSet();
        for (int peer = suspects.nextSetBit(0); peer >= 0; peer = suspects.nextSetBit(peer + 1)) {
            unjudged.set(peer, arbiter == null || !arbiter.judges(peer));
        }
        suspects.andNot(unjudged);
        damage.dead.or(unjudged);
        if (lossesSeen != damage.lost.cardinality()) {
            lossesSeen = damage.lost.cardinality();
            barCalls(unjudged);
        }
        damage.justBarred.clear();
        if (arbiter != null) {
            arbiter.consider(suspects, engine.scheduler.nanoTime());
        }
        engine.progress.outsideWaits += (suspects.isEmpty() ? 0 : 1) - (awaitsVerdict ? 1 : 0);
        awaitsVerdict = !suspects.isEmpty();
    }

    /** Asking drops what is left of a communicator's collectives, though the program may never turn to it again. */
    private void barCalls(BitSet unjudged) {
        for (Context context : home.callLogs.all()) {
            if (context.whyNoCalls() != null
                    && !unjudged.isEmpty()
                    && unjudged.stream().anyMatch(peer -> context.rankOf(peer) >= 0)) {
                revocations().onNews(Subjects.BROKEN, context.id, engine.protocol.rank);
            }
        }
    }

    @Override
    public void onNote(Notes.Note note) {
        if (engine.health.isSound() && !read(note)) {
            engine.onViolation(
                    new Failure(ErrorClass.OTHER, -1, "rank " + note.peer() + " of the world sent a malformed note"));
        }
    }

    private boolean read(Notes.Note note) {
        switch (note.subject()) {
            case Subjects.BALLOT -> {
                return agreements().onNote(note);
            }
            case Subjects.REVOKED, Subjects.BROKEN, Subjects.NOT_PASSED_ON -> {
                return revocations().onNote(note);
            }
            case Subjects.ABORT, Subjects.ABORT_HEARD -> abortNotice().onNote(note);
            default -> {
                if (arbiter == null) {
                    engine.fail(new Failure(
                            ErrorClass.PROC_ABORTED, -1, "rank " + note.peer() + " of the world has lost a rank"));
                } else if (!arbiter.onNote(note)) {
                    return false;
                }
                reconsider();
            }
        }
        return true;
    }

    private Agreements agreements() {
        if (agreements == null) {
            agreements = new Agreements(home);
        }
        return agreements;
    }

    private Revocations revocations() {
        if (revocations == null) {
            revocations = new Revocations(home);
        }
        return revocations;
    }

    private AbortNotice abortNotice() {
        if (abortNotice == null) {
            abortNotice = new AbortNotice(engine);
        }
        return abortNotice;
    }
}
