package io.jmpi.launch;

import io.jmpi.launch.host.Entropy;
import io.jmpi.launch.host.HostPlan;
import io.jmpi.launch.host.LocalRanks;
import io.jmpi.launch.pmi.JobMonitor;
import io.jmpi.launch.pmi.PmiService;
import io.jmpi.launch.remote.RemoteHost;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A running job: it ties the ranks' processes, their PMI server and their output to one {@link Supervisor}. */
public final class Job {
    private final JobSpec spec;
    private final Supervisor supervisor;
    private final List<RemoteHost> remoteHosts = new ArrayList<>();
    private @Nullable LocalRanks localRanks;

    /** With no rank on this host, the folder and socket through which {@code jmpi status} finds the job. */
    private @Nullable LocalRanks statusOnly;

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
            Outcome outcome = job.runWithOutput();
            String failure = outcome.failure();
            if (failure != null) {
                reporter.accept(failure);
            }
            return outcome;
        } finally {
            guard.release();
        }
    }

    private Outcome runWithOutput() {
        try (JobOutput output = new JobOutput(spec)) {
            output.open();
            Outcome outcome = supervise(output);
            if (!outcome.succeeded()) {
                output.finishErrorLine();
            }
            return outcome;
        } catch (IOException e) {
            return new Outcome(1, "cannot write the job's output: " + e.getMessage());
        }
    }

    private Outcome supervise(JobOutput output) {
        long started = System.nanoTime();
        JobMonitor monitor = new JobMonitor(spec.size(), new JobMonitor.Alarm() {
            @Override
            public void deadlocked(String report, boolean endsJob) {
                output.report("jmpiexec: " + report);
                if (endsJob) {
                    supervisor.failed("ended the job, because its ranks are deadlocked");
                }
            }
        });
        Outcome outcome;
        boolean succeeded = false;
        try {
            start(output, monitor);
            outcome = supervisor.awaitOutcome(started, spec.timeout());
            succeeded = outcome.succeeded();
            monitor.close();
            if (outcome.exitCode() == Outcome.TIMED_OUT
                    && String.valueOf(outcome.failure()).startsWith("timed out")) {
                reportTimeout(output, monitor);
            }
        } finally {
            // An interrupt has been turned into the outcome, and must not cut the cleaning short.
            boolean interrupted = Thread.interrupted();
            finish(succeeded);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        // The last of the output may have failed to be written.
        return succeeded ? supervisor.outcome() : outcome;
    }

    private void reportTimeout(JobOutput output, JobMonitor monitor) {
        try {
            // A job of other programs gets no list of ranks that cannot answer.
            if (monitor.watchesAnyRank()
                    || spec.ranks().stream().anyMatch(rank -> rank.program() instanceof Program.Java)) {
                String report = monitor.report();
                output.report("jmpiexec: the time is up, and this is what the ranks were doing\n" + report);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void start(JobOutput output, JobMonitor monitor) {
        try {
            String jobId = Entropy.name();
            Map<String, HostPlan> plans = HostPlans.of(spec, jobId);
            PmiService pmi = newService(jobId, plans, monitor);
            HostPlan local = plans.remove(RankSpec.THIS_HOST);
            if (!plans.isEmpty()) {
                remoteHosts.addAll(RemoteHost.startAll(
                        plans, spec.launcher(), Variables.forOtherHosts(spec.forwarding()), pmi, supervisor, output));
            }
            if (local != null) {
                localRanks = new LocalRanks(local, pmi, supervisor, output);
                localRanks.start(Variables.forThisHost(spec.forwarding()), Redirect.INHERIT);
            } else {
                HostPlan none =
                        new HostPlan(jobId, spec.size(), new TreeMap<>(), Binding.NONE, JobSpec.NO_INPUT, Set.of());
                statusOnly = new LocalRanks(none, pmi, supervisor, output);
            }
        } catch (IOException e) {
            supervisor.failed("cannot prepare the job's files and socket: " + e);
        }
    }

    private PmiService newService(String jobId, Map<String, HostPlan> plans, JobMonitor monitor) {
        int[] hostOfRank = new int[spec.size()];
        int[] applicationOfRank = new int[spec.size()];
        int host = 0;
        for (HostPlan plan : plans.values()) {
            for (int rank : plan.ranks().keySet()) {
                hostOfRank[rank] = host;
                applicationOfRank[rank] = spec.ranks().get(rank).application();
            }
            host++;
        }
        Program first = spec.ranks().getFirst().program();
        String program = first instanceof Program.Java java
                ? Objects.requireNonNullElse(java.mainClass(), "java")
                : ((Program.Executable) first).words().getFirst();
        return new PmiService(jobId, hostOfRank, applicationOfRank, supervisor, monitor, program);
    }

    private void finish(boolean succeeded) {
        for (RemoteHost host : remoteHosts) {
            host.beginEnd(succeeded);
        }
        if (statusOnly != null) {
            statusOnly.close();
        }
        if (localRanks != null) {
            if (!succeeded) {
                localRanks.end();
            }
            localRanks.drainOutput();
            localRanks.close();
        }
        for (RemoteHost host : remoteHosts) {
            host.awaitEnd();
        }
    }
}
