package io.jmpi.junit;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a test on ranks that are threads of this JVM. */
final class ThreadJob {
    /** How long the ranks of a failed job get to unwind. One that ignores the abort is left behind, as a daemon. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final JobOptions options;
    private final TestCall test;
    private final Map<Integer, Thread> running = new ConcurrentHashMap<>();

    /** Completed by the first failure, before the runtime's abort makes the other ranks fail too. */
    private final CompletableFuture<Optional<Throwable>> outcome = new CompletableFuture<>();

    ThreadJob(JobOptions options, TestCall test) {
        this.options = options;
        this.test = test;
    }

    void run() throws Throwable {
        Thread job = Thread.ofPlatform().name("jmpi-test").daemon().start(this::runRanks);
        Optional<Throwable> failure;
        try {
            failure = outcome.get(options.timeout().toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw Failures.timeout(options.timeout(), stacks());
        } finally {
            job.interrupt();
            running.values().forEach(Thread::interrupt);
            job.join(GRACE);
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private void runRanks() {
        try {
            Mpi.runThreads(options.ranks(), options.settings(), this::runRank);
            outcome.complete(Optional.empty());
        } catch (Throwable e) {
            outcome.complete(Optional.of(e));
        }
    }

    private void runRank(Comm world) {
        running.put(world.rank(), Thread.currentThread());
        try {
            test.invoke(world);
        } catch (Throwable e) {
            // Such a failure only follows from the job's, which the runtime throws next: a deadlock, or an abort.
            if (!(e instanceof MpiException failure && failure.errorClass() == ErrorClass.PROC_ABORTED)) {
                outcome.complete(Optional.of(Failures.onRank(world.rank(), e)));
            }
            throw e;
        } finally {
            running.remove(world.rank());
        }
    }

    private SortedMap<Integer, StackTraceElement[]> stacks() {
        SortedMap<Integer, StackTraceElement[]> stacks = new TreeMap<>();
        running.forEach((rank, thread) -> stacks.put(rank, thread.getStackTrace()));
        return stacks;
    }
}
