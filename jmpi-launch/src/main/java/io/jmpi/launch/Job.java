package io.jmpi.launch;

import io.jmpi.launch.host.Entropy;
import io.jmpi.launch.host.Kill;
import io.jmpi.launch.remote.StandardInput;
import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job from its start to its end, through all of its restarts. */
public final class Job {
    private final JobSpec spec;

    // Guarded by this.
    private @Nullable Attempt current;
    private boolean stopping;

    /** Starts nothing yet. */
    public Job(JobSpec spec) {
        this.spec = spec;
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
        return new Job(spec).runReporting(reporter);
    }

    /** As {@link #run(JobSpec, Consumer)}, for a caller that passes signals on meanwhile. */
    public Outcome runReporting(Consumer<String> reporter) {
        ShutdownGuard guard = new ShutdownGuard(this, spec.policy().grace());
        try {
            Outcome outcome = runWithOutput();
            String failure = outcome.failure();
            if (failure != null) {
                reporter.accept(failure);
            }
            return outcome;
        } finally {
            guard.release();
        }
    }

    /** Sends it to the ranks that run now, on all hosts. Any thread may call. */
    public void signal(RankSignal signal) {
        Attempt attempt;
        synchronized (this) {
            attempt = current;
        }
        if (attempt != null) {
            attempt.signal(signal);
        }
    }

    /** What Ctrl-Z does to a process that has no handler for it. To be called after {@link RankSignal#STOP}. */
    public static void suspendThisProcessUnless(BooleanSupplier continued) {
        Kill.stopThisProcessUnless(continued);
    }

    synchronized void stop() {
        stopping = true;
        if (current != null) {
            current.stop(Outcome.STOPPED);
        }
    }

    private Outcome runWithOutput() {
        try (JobOutput output = new JobOutput(spec)) {
            output.open();
            return runAttempts(output);
        } catch (IOException e) {
            return new Outcome(1, "cannot write the job's output: " + e.getMessage());
        }
    }

    private Outcome runAttempts(JobOutput output) {
        long started = System.nanoTime();
        StandardInput input = new StandardInput();
        int restarts = spec.policy().restarts();
        for (int restart = 0; ; restart++) {
            Attempt attempt;
            try {
                attempt = new Attempt(spec, Entropy.name(), restart, input, output);
            } catch (IOException e) {
                return new Outcome(1, "cannot name the job: " + e);
            }
            Outcome outcome = begin(attempt) ? attempt.run(started) : Outcome.STOPPED;
            if (!outcome.succeeded()) {
                output.finishErrorLine();
            }
            if (outcome.exitCode() == 0 || restart == restarts || attempt.wasStopped() || isStopping()) {
                return outcome;
            }
            Duration timeout = spec.timeout();
            if (timeout != null && System.nanoTime() - started >= timeout.toNanos()) {
                return new Outcome(Outcome.TIMED_OUT, outcome.failure() + ", and no time is left for a restart");
            }
            output.report("jmpiexec: " + outcome.failure() + "; restart " + (restart + 1) + " of " + restarts + "\n");
        }
    }

    private synchronized boolean begin(Attempt attempt) {
        current = attempt;
        return !stopping;
    }

    private synchronized boolean isStopping() {
        return stopping;
    }
}
