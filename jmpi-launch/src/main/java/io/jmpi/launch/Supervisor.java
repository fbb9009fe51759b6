package io.jmpi.launch;

import io.jmpi.launch.host.RankEvents;
import io.jmpi.launch.pmi.PmiEvents;
import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides how a job ends, from events that any thread may report. It knows nothing of where the ranks run. */
final class Supervisor implements PmiEvents, RankEvents {
    /** Ranks finalize at different times, and one that fails afterwards must not cut off another's last words. */
    private static final long AFTER_FINALIZE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Ctrl-C reaches the ranks as well, and one of them may die of it before the launcher hears of it. */
    private static final long AFTER_SIGINT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final int size;
    private final BitSet insideMpi = new BitSet();
    private final BitSet finalized = new BitSet();
    private final BitSet exited = new BitSet();
    private final BitSet inBarrier = new BitSet();
    private final BitSet bystanders = new BitSet();
    private @Nullable Runnable firstBystandersTurn;
    private @Nullable Outcome firstFailure;
    private long endAt;

    Supervisor(int size) {
        this.size = size;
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
    public void aborted(int rank, int code) {
        fail(Outcome.aborted(rank, code));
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
    public synchronized void exited(int rank, int code) {
        exited.set(rank);
        if (code == Outcome.INTERRUPTED) {
            failAfter(Outcome.exited(rank, code), AFTER_SIGINT_NANOS);
        } else if (code != 0) {
            failAfter(Outcome.exited(rank, code), finalized.get(rank) ? AFTER_FINALIZE_NANOS : 0);
        } else if (insideMpi.get(rank) && !allExited()) {
            failed("rank " + rank + " exited without finalizing MPI, while other ranks were running");
        } else {
            checkBarrier();
            checkBystanders();
        }
        notifyAll();
    }

    synchronized void interrupted() {
        if (firstFailure != null && firstFailure.exitCode() == Outcome.INTERRUPTED) {
            firstFailure = null;
        }
        fail(new Outcome(Outcome.INTERRUPTED, "interrupted"));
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
    synchronized Outcome awaitOutcome(long started, @Nullable Duration timeout) {
        try {
            while (firstFailure == null && !allExited()) {
                if (timeout == null) {
                    wait();
                } else if (!waitUntil(started + timeout.toNanos())) {
                    long millis = timeout.toMillis();
                    String time = millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms";
                    fail(new Outcome(Outcome.TIMED_OUT, "timed out after " + time));
                }
            }
            boolean patient = true;
            while (patient && firstFailure != null && (!allExited() || diedOfSigint())) {
                patient = waitUntil(endAt);
            }
        } catch (InterruptedException e) {
            interrupted();
            Thread.currentThread().interrupt();
        }
        return outcome();
    }

    private boolean diedOfSigint() {
        return outcome().exitCode() == Outcome.INTERRUPTED;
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
        if (!inBarrier.isEmpty() && !exited.isEmpty()) {
            failed("rank " + exited.nextSetBit(0) + " exited without starting MPI, while rank "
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

    private boolean allExited() {
        return exited.cardinality() == size;
    }
}
