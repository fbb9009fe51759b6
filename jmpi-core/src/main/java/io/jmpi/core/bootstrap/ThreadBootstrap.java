package io.jmpi.core.bootstrap;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The bootstrap of a rank that no launcher started: all ranks of its job are in this JVM. */
final class ThreadBootstrap implements Bootstrap {
    private final Job job;
    private final int rank;

    private ThreadBootstrap(Job job, int rank) {
        this.job = job;
        this.rank = rank;
    }

    static List<Bootstrap> job(int ranks) {
        if (ranks < 1) {
            throw new MpiException(ErrorClass.ARG, "a job needs at least one rank, not " + ranks);
        }
        Job job = new Job(ranks);
        List<Bootstrap> bootstraps = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            bootstraps.add(new ThreadBootstrap(job, rank));
        }
        return List.copyOf(bootstraps);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return job.size;
    }

    @Override
    public boolean launched() {
        return false;
    }

    @Override
    public void put(String name, byte[] value) {
        job.values.put(name + "-" + rank, value.clone());
    }

    @Override
    public void fence() {
        job.fence();
    }

    @Override
    public byte[] get(int owner, String name) {
        byte[] value = job.values.get(name + "-" + owner);
        if (value == null) {
            throw new MpiException(ErrorClass.OTHER, "rank " + owner + " has not published " + name);
        }
        return value.clone();
    }

    @Override
    public void finish() {
        job.breakFences("rank " + rank + " has left the job");
    }

    @Override
    public void abort(int exitCode) {
        job.breakFences("rank " + rank + " aborted the job with exit code " + exitCode);
    }

    private static final class Job {
        final int size;
        final Map<String, byte[]> values = new ConcurrentHashMap<>();
        private int waiting;
        private long fencesPassed;
        private @Nullable String whyBroken;

        Job(int size) {
            this.size = size;
        }

        synchronized void fence() {
            long fence = fencesPassed;
            if (whyBroken == null && ++waiting == size) {
                waiting = 0;
                fencesPassed++;
                notifyAll();
            }
            boolean interrupted = false;
            while (fencesPassed == fence && whyBroken == null) {
                try {
                    wait();
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            // A fence that all ranks reached has passed, even if one of them has left since.
            if (fencesPassed == fence && whyBroken != null) {
                throw new MpiException(ErrorClass.PROC_ABORTED, whyBroken);
            }
        }

        synchronized void breakFences(String reason) {
            if (whyBroken == null) {
                whyBroken = reason;
            }
            notifyAll();
        }
    }
}
