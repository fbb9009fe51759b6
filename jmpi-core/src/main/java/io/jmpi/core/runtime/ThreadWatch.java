package io.jmpi.core.runtime;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.JobState;
import io.jmpi.core.bootstrap.RankState;
import io.jmpi.core.settings.Warnings;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Looks for a deadlock among ranks that are threads, on the thread that waits for them. */
final class ThreadWatch {
    private static final long LOOK_NANOS = 200_000_000;

    private final List<Session> sessions;
    private final List<Thread> threads;
    private long lastLook = System.nanoTime();
    private @Nullable JobState previous;
    private boolean reported;

    ThreadWatch(List<Session> sessions, List<Thread> threads) {
        this.sessions = sessions;
        this.threads = threads;
    }

    /** Prints a deadlock once. If it should end the job, it returns it instead, as the cause. */
    @Nullable
    MpiException look() {
        if (System.nanoTime() - lastLook < LOOK_NANOS) {
            return null;
        }
        lastLook = System.nanoTime();
        boolean stalled = true;
        for (int rank = 0; rank < threads.size(); rank++) {
            Thread thread = threads.get(rank);
            stalled &= !thread.isAlive() || sessions.get(rank).floors().watch.isStalled();
        }
        if (!stalled) {
            previous = null;
            reported = false;
            return null;
        }
        JobState now = state();
        boolean deadlocked = previous != null && now.isDeadlockedSince(previous);
        previous = now;
        if (deadlocked && now.endsJob()) {
            return new MpiException(ErrorClass.OTHER, now.describeDeadlock().strip());
        }
        if (deadlocked && !reported) {
            reported = true;
            Warnings.give(now.describeDeadlock());
        }
        return null;
    }

    private JobState state() {
        SortedMap<Integer, RankState> answers = new TreeMap<>();
        BitSet finished = new BitSet();
        for (int rank = 0; rank < threads.size(); rank++) {
            Thread thread = threads.get(rank);
            if (thread.isAlive()) {
                answers.put(rank, sessions.get(rank).floors().watch.state());
            } else {
                finished.set(rank);
            }
        }
        return new JobState(threads.size(), answers, finished, new BitSet());
    }
}
