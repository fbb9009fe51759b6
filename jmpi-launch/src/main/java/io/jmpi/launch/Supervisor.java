package io.jmpi.launch;

import io.jmpi.launch.Accusations.Standing;
import io.jmpi.launch.host.RankEvents;
import io.jmpi.launch.pmi.PmiEvents;
import java.util.BitSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides how a world ends, from events that any thread may report. It knows nothing of where the ranks run. */
final class Supervisor implements PmiEvents, RankEvents {
    /** Ranks finalize at different times, and one that fails afterwards must not cut off another's last words. */
    private static final long AFTER_FINALIZE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Ctrl-C or a SIGTERM may reach the ranks as well, and one of them may die of it before the launcher hears of it. */
    private static final long AFTER_STOP_SIGNAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Called outside the supervisor's monitor, which is taken under that of the PMI service. */
    interface Deaths {
        /** May be called under the monitor too. */
        boolean areSurvived();

        /** Such as "host b", or empty in a world of one host. May be called under the monitor too. */
        String describeHostsOf(BitSet ranks);

        void hostLost(String host);

        void stopJob(Outcome cause);

        /** A rank is {@code missed} unless it had finalized, after which no other needs it. */
        void died(int rank, Outcome death, boolean missed);
    }

    private final int size;
    private final Deaths deaths;
    private final BitSet dead = new BitSet();
    private final BitSet condemned = new BitSet();
    private final BitSet insideMpi = new BitSet();
    private final BitSet finalized = new BitSet();
    private final BitSet exited = new BitSet();
    private final BitSet inBarrier = new BitSet();
    private final BitSet bystanders = new BitSet();
    private @Nullable Runnable firstBystandersTurn;
    private @Nullable Outcome firstFailure;
    private long endAt;
    private boolean stopped;
    private boolean onProbation;

    /** A world {@code onProbation} has yet to meet its parent. Until then any exit is a failure, but only its own. */
    Supervisor(int size, boolean onProbation, Deaths deaths) {
        this.size = size;
        this.onProbation = onProbation;
        this.deaths = deaths;
    }

    @Override
    public synchronized void initialized(int rank) {
        insideMpi.set(rank);
        finalized.clear(rank);
    }

    @Override
    public synchronized void finalized(int rank) {
        insideMpi.clear(rank);
        finalized.set(rank);
    }

    @Override
    public synchronized void enteredBarrier(int rank) {
        inBarrier.set(rank);
        if (inBarrier.cardinality() == size) {
            inBarrier.clear();
        }
        checkBarrier();
    }

    @Override
    public synchronized void leftBarrier() {
        inBarrier.clear();
    }

    @Override
    public synchronized void aborted(int rank, int code) {
        BitSet absent = living();
        absent.andNot(inBarrier);
        // A rank that gives up on a barrier cannot know who has not come.
        fail(Outcome.aborted(rank, code, inBarrier.get(rank) ? deaths.describeHostsOf(absent) : ""));
    }

    @Override
    public synchronized void standsBy(int rank, Runnable turn) {
        if (bystanders.isEmpty()) {
            firstBystandersTurn = turn;
        }
        bystanders.set(rank);
        checkBystanders();
    }

    @Override
    public void failed(String cause) {
        fail(new Outcome(1, cause));
    }

    @Override
    public void exited(int rank, int code) {
        if (code == Outcome.STOPPED.exitCode()) {
            awaitCtrlC();
        }
        if (judgeExit(rank, code)) {
            report(rank, Outcome.died(code));
        }
    }

    @Override
    public void lost(String host, Set<Integer> ranks, Outcome cause) {
        deaths.hostLost(host);
        judgeLoss(ranks, cause).stream().forEach(rank -> report(rank, cause));
    }

    @Override
    public void leaving(String host, Outcome cause) {
        deaths.hostLost(host);
        if (!deaths.areSurvived()) {
            deaths.stopJob(cause);
        }
    }

    /** Ends the world with its full grace. */
    synchronized void stop(Outcome cause) {
        if (diedOfStopSignal()) {
            firstFailure = null;
        }
        stopped |= firstFailure == null;
        fail(cause);
    }

    synchronized boolean wasStopped() {
        return stopped;
    }

    synchronized void endProbation() {
        onProbation &= firstFailure != null;
    }

    synchronized boolean isOnProbation() {
        return onProbation;
    }

    /** Whether the rank lives. If so, its exit will be a death, whatever it does until then. */
    synchronized boolean condemn(int rank) {
        boolean lives = firstFailure == null && standingOf(rank) == Standing.LIVING;
        if (lives) {
            condemned.set(rank);
        }
        return lives;
    }

    synchronized Standing standingOf(int rank) {
        if (rank < 0 || rank >= size || condemned.get(rank)) {
            return Standing.GONE;
        }
        if (finalized.get(rank) || exited.get(rank)) {
            return Standing.FINISHED;
        }
        return dead.get(rank) ? Standing.GONE : Standing.LIVING;
    }

    synchronized BitSet living() {
        BitSet living = new BitSet();
        living.set(0, size);
        living.andNot(exited);
        living.andNot(dead);
        return living;
    }

    synchronized boolean hasSurvivors() {
        return firstFailure == null && dead.cardinality() < size;
    }

    synchronized boolean allExited() {
        return exited.cardinality() == size;
    }

    @Override
    public synchronized boolean hasFailed() {
        return firstFailure != null;
    }

    @Override
    public void fail(Outcome failure) {
        failAfter(failure, 0);
    }

    synchronized Outcome outcome() {
        return firstFailure == null ? Outcome.SUCCESS : firstFailure;
    }

    /** Sleeps until every rank has exited, or the rest must be ended. Keeps the thread's interrupt status. */
    synchronized Outcome awaitOutcome() {
        try {
            while (firstFailure == null && !allExited()) {
                wait();
            }
            boolean patient = true;
            while (patient && firstFailure != null && (!allExited() || diedOfStopSignal())) {
                patient = waitUntil(endAt);
            }
        } catch (InterruptedException e) {
            stop(Outcome.STOPPED);
            Thread.currentThread().interrupt();
        }
        return outcome();
    }

    /** A rank that Ctrl-C has ended is no death to recover from. */
    private synchronized void awaitCtrlC() {
        long deadline = System.nanoTime() + AFTER_STOP_SIGNAL_NANOS;
        try {
            boolean patient = true;
            while (patient && survivesDeaths()) {
                patient = waitUntil(deadline);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whether the exit is a death that has yet to be reported. */
    private synchronized boolean judgeExit(int rank, int code) {
        if (dead.get(rank)) {
            return false;
        }
        if (survivesDeaths() && (Outcome.isSignal(code) || insideMpi.get(rank) || condemned.get(rank))) {
            dead.set(rank);
            return true;
        }
        exited.set(rank);
        if (Outcome.isStopSignal(code)) {
            failAfter(Outcome.exited(rank, code), AFTER_STOP_SIGNAL_NANOS);
        } else if (code != 0) {
            failAfter(Outcome.exited(rank, code), finalized.get(rank) ? AFTER_FINALIZE_NANOS : 0);
        } else if (onProbation) {
            failed("rank " + rank + " exited without meeting its parent");
        } else if (insideMpi.get(rank) && !allExited()) {
            failed("rank " + rank + " exited without finalizing MPI, while other ranks were running");
        } else {
            checkBarrier();
            checkBystanders();
        }
        notifyAll();
        return false;
    }

    /** The ranks that have died of it. */
    private synchronized BitSet judgeLoss(Set<Integer> ranks, Outcome cause) {
        BitSet lost = new BitSet();
        if (survivesDeaths()) {
            ranks.forEach(lost::set);
            lost.and(living());
            dead.or(lost);
        } else {
            fail(cause);
        }
        return lost;
    }

    private boolean survivesDeaths() {
        return firstFailure == null && !onProbation && deaths.areSurvived();
    }

    /** The rank counts as exited only afterwards, so that the world outlasts the report. */
    private void report(int rank, Outcome death) {
        boolean missed;
        synchronized (this) {
            missed = !finalized.get(rank) || condemned.get(rank);
        }
        deaths.died(rank, death, missed);
        synchronized (this) {
            exited.set(rank);
            checkBystanders();
            notifyAll();
        }
    }

    private boolean diedOfStopSignal() {
        return !stopped && Outcome.isStopSignal(outcome().exitCode());
    }

    /** Waits for one event, unless the deadline has passed: then returns false. */
    private boolean waitUntil(long deadline) throws InterruptedException {
        long left = deadline - System.nanoTime();
        TimeUnit.NANOSECONDS.timedWait(this, left);
        return left > 0;
    }

    private synchronized void failAfter(Outcome failure, long graceNanos) {
        if (firstFailure == null) {
            firstFailure = failure;
            endAt = System.nanoTime() + graceNanos;
            notifyAll();
        }
    }

    private void checkBarrier() {
        BitSet absent = (BitSet) exited.clone();
        absent.andNot(dead);
        inBarrier.andNot(dead);
        if (!inBarrier.isEmpty() && !absent.isEmpty()) {
            failed("rank " + absent.nextSetBit(0) + " exited without starting MPI, while rank "
                    + inBarrier.nextSetBit(0) + " waits for it");
        }
    }

    /** A rank that has finalized and still runs may be unwinding the exception that caused it all. */
    private void checkBystanders() {
        BitSet suspects = (BitSet) finalized.clone();
        suspects.andNot(exited);
        suspects.andNot(bystanders);
        Runnable turn = firstBystandersTurn;
        if (turn != null && firstFailure == null && suspects.isEmpty()) {
            firstBystandersTurn = null;
            turn.run();
        }
    }
}
