package io.jmpi.fabric.join;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.IOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank's part in the rounds. One thread uses it. */
abstract sealed class Role permits Leader, Follower {
    static final String TIMEOUT_SETTING = "jmpi.fabric.connect-timeout";

    final Claim own;
    final Proofs proofs;
    final Duration timeout;
    final Selector selector;

    /** The present round. In round 0 the ranks arrive. */
    int round = -1;

    /** The failure that another rank has told of, or that the leader has found. */
    @Nullable
    String verdict;

    Role(Claim own, Proofs proofs, Duration timeout) throws IOException {
        this.own = own;
        this.proofs = proofs;
        this.timeout = timeout;
        selector = Selector.open();
    }

    /** Runs the next round, and returns each rank's value. */
    abstract List<byte[]> gather(byte[] mine);

    /** Tells the others of this rank's failure, if it has one, and closes everything. Call it once. */
    abstract void end(@Nullable String failure);

    /** Waits until a socket is ready, or until that {@link System#nanoTime}. */
    final void select(long until) throws IOException {
        selector.selectedKeys().clear();
        selector.select(Math.max(1, Math.ceilDiv(until - System.nanoTime(), 1_000_000)));
    }

    static long after(Duration time) {
        return System.nanoTime() + time.toNanos();
    }

    static boolean isPast(long time) {
        return System.nanoTime() - time >= 0;
    }

    final void requireNoInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new MpiException(ErrorClass.INTERRUPTED, "rank " + own.rank() + " was interrupted while it joined");
        }
    }

    /** Makes it the verdict. */
    final MpiException failure(String text) {
        verdict = text;
        return new MpiException(ErrorClass.PROC_ABORTED, "rank " + own.rank() + " cannot join its job: " + text);
    }

    final String inTime() {
        return "within " + timeout.toSeconds() + " s (" + TIMEOUT_SETTING + ")";
    }
}
