package io.jmpi.launch;

import io.jmpi.launch.pmi.PmiServer;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** A running job: it ties the ranks' processes, their PMI server and their output to one {@link Supervisor}. */
public final class Job {
    private final JobSpec spec;
    private final Supervisor supervisor;

    private Job(JobSpec spec) {
        this.spec = spec;
        this.supervisor = new Supervisor(spec.size());
    }

    /**
     * Runs a job to its end. On return its ranks are gone, their output is delivered and its files are removed. A
     * failure is returned, not printed. Interrupting the thread or shutting down this JVM ends the job.
     */
    public static Outcome run(JobSpec spec) {
        return run(spec, cause -> {});
    }

    /** The same, and hands the cause of a failure to the reporter while a JVM that is shutting down still runs. */
    public static Outcome run(JobSpec spec, Consumer<String> reporter) {
        Job job = new Job(spec);
        ShutdownGuard guard = new ShutdownGuard(job.supervisor);
        try {
            Outcome outcome = job.runWithServer();
            String failure = outcome.failure();
            if (failure != null) {
                reporter.accept(failure);
            }
            return outcome;
        } finally {
            guard.release();
        }
    }

    private Outcome runWithServer() {
        try (JobFiles files = JobFiles.create(spec);
                PmiServer server = PmiServer.listen(files.socket(), files.jobId(), spec.size(), supervisor)) {
            return supervise(new LocalRanks(spec, files, server, supervisor));
        } catch (IOException e) {
            return new Outcome(1, "cannot create the job's private folder and socket: " + e);
        }
    }

    private Outcome supervise(LocalRanks ranks) {
        Duration timeout = spec.timeout();
        long started = System.nanoTime();
        Outcome outcome;
        boolean succeeded = false;
        try {
            ranks.start();
            outcome = supervisor.awaitOutcome(started, timeout);
            succeeded = outcome.succeeded();
        } finally {
            // An interrupt has been turned into the outcome, and must not cut the cleaning short.
            boolean interrupted = Thread.interrupted();
            if (!succeeded) {
                ranks.end();
            }
            ranks.drainOutput();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        // The last of the output may have failed to be written.
        return succeeded ? supervisor.outcome() : outcome;
    }
}
