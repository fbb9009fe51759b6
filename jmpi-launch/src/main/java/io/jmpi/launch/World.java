package io.jmpi.launch;

import io.jmpi.launch.host.HostPlan;
import io.jmpi.launch.host.LocalRanks;
import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.pmi.ControlService;
import io.jmpi.launch.pmi.DeathFeed;
import io.jmpi.launch.pmi.JobMonitor;
import io.jmpi.launch.pmi.PmiHandler;
import io.jmpi.launch.pmi.PmiService;
import io.jmpi.launch.remote.RemoteHosts;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Ranks that start together: it ties their processes, their PMI server and their output to one {@link Supervisor}. */
final class World implements Runnable, Supervisor.Deaths, JobMonitor.Alarm {
    final JobSpec spec;
    final String id;
    final Supervisor supervisor;
    final JobMonitor monitor;
    final DeathFeed deaths = new DeathFeed();
    final Thread thread;

    private final Attempt attempt;
    private final int number;
    private final Map<String, HostPlan> plans;
    private final String[] hostOfRank;
    private final PmiService pmi;
    private volatile @Nullable RemoteHosts remoteHosts;
    private volatile @Nullable LocalRanks localRanks;

    /** With no rank on this host, the folder and socket through which {@code jmpi status} finds the job. */
    private @Nullable LocalRanks statusOnly;

    /** The first world has the number 0. */
    World(Attempt attempt, JobSpec spec, String id, int number) {
        this.attempt = attempt;
        this.spec = spec;
        this.id = id;
        this.number = number;
        supervisor = new Supervisor(spec.size(), number > 0, this);
        monitor = new JobMonitor(spec.size(), this);
        plans = HostPlans.of(spec, id, number, HostLoads.livingRanks(attempt.worlds()));
        hostOfRank = new String[spec.size()];
        int[] hostNumbers = new int[spec.size()];
        int[] applications = new int[spec.size()];
        int host = 0;
        for (Map.Entry<String, HostPlan> plan : plans.entrySet()) {
            for (int rank : plan.getValue().ranks().keySet()) {
                hostOfRank[rank] = plan.getKey();
                hostNumbers[rank] = host;
                applications[rank] = spec.ranks().get(rank).application();
            }
            host++;
        }
        pmi = new PmiService(id, hostNumbers, applications, supervisor, monitor, programOf(spec));
        thread = Thread.ofPlatform().daemon().name("jmpiexec-world").unstarted(this);
    }

    boolean isFirst() {
        return number == 0;
    }

    /** Goes before a message about this world. */
    String prefix() {
        return number == 0 ? "" : "world " + number + ": ";
    }

    /** The launcher's own goes by {@link RankSpec#THIS_HOST}. */
    String hostOf(int rank) {
        return hostOfRank[rank];
    }

    @Override
    public void run() {
        Throwable thrown = null;
        try {
            supervise();
        } catch (RuntimeException | Error e) {
            thrown = e;
        } finally {
            attempt.ended(this, thrown);
        }
    }

    /** Returns when it is on its way to every host that answers. */
    void signal(RankSignal signal) {
        RemoteHosts remote = remoteHosts;
        if (remote != null) {
            remote.signal(signal);
        }
        LocalRanks local = localRanks;
        if (local != null) {
            local.signal(signal);
        }
    }

    /** Whether the rank's host has answered since this call. */
    BooleanSupplier ping(int rank) {
        RemoteHosts remote = remoteHosts;
        return remote == null ? () -> true : remote.ping(rank);
    }

    /** Tells the agents, if the job survives deaths. */
    void prepareForLosses() {
        RemoteHosts remote = remoteHosts;
        if (remote != null && areSurvived()) {
            remote.survive();
        }
    }

    /** Has the rank and all that it started killed, without waiting for that. */
    void kill(int rank) {
        RemoteHosts remote = remoteHosts;
        if (remote != null) {
            remote.kill(rank);
        }
        LocalRanks local = localRanks;
        if (local != null) {
            local.kill(rank);
        }
    }

    @Override
    public boolean areSurvived() {
        return attempt.casualties.isSurviving();
    }

    @Override
    public String describeHostsOf(BitSet ranks) {
        if (plans.size() == 1 || ranks.isEmpty()) {
            return "";
        }
        List<String> unprepared = unpreparedHosts();
        if (!unprepared.isEmpty()) {
            return HostWording.describe(unprepared);
        }
        return HostWording.describe(ranks.stream()
                .mapToObj(this::hostOf)
                .distinct()
                .map(host -> host.equals(RankSpec.THIS_HOST) ? HostPlans.ownName() : host)
                .toList());
    }

    private List<String> unpreparedHosts() {
        RemoteHosts remote = remoteHosts;
        return remote == null ? List.of() : remote.unprepared();
    }

    @Override
    public void hostLost(String host) {
        attempt.casualties.markLost(host);
    }

    @Override
    public void stopJob(Outcome cause) {
        attempt.stop(cause);
    }

    @Override
    public void died(int rank, Outcome death, boolean missed) {
        RankId dead = new RankId(id, rank);
        // First, so that a survivor can take a name over as soon as it hears.
        attempt.names.withdrawAll(dead::equals);
        if (missed) {
            attempt.casualties.announce(dead);
        }
        attempt.casualties.report(dead, death);
        pmi.died(rank);
        kill(rank);
    }

    @Override
    public void deadlocked(String report, boolean endsJob) {
        attempt.output.report("jmpiexec: " + prefix() + report);
        if (endsJob) {
            supervisor.fail(new Outcome(1, "ended the job, because its ranks are deadlocked", report));
        }
    }

    private void supervise() {
        long begun = System.nanoTime();
        boolean succeeded = false;
        try {
            start();
            Outcome outcome = supervisor.awaitOutcome();
            succeeded = outcome.succeeded();
            attempt.countSurvivors(this);
            monitor.close();
            if (!succeeded) {
                attempt.failed(this, outcome);
            }
            List<String> late = supervisor.wasStopped() ? unpreparedHosts() : List.of();
            if (!late.isEmpty()) {
                attempt.output.report(
                        "jmpiexec: " + prefix() + "the start was waiting for " + HostWording.describe(late) + "\n");
            }
            if (supervisor.wasStopped() && outcome.exitCode() == Outcome.TIMED_OUT) {
                reportTimeout();
            }
        } finally {
            finish(succeeded);
        }
        if (spec.launcher().reports()) {
            String report = LaunchReport.of(spec.size(), plans.size(), begun, pmi, remoteHosts);
            attempt.output.report("jmpiexec: " + prefix() + report + "\n");
        }
        // The last of the output may have failed to be written.
        if (succeeded && supervisor.hasFailed()) {
            attempt.failed(this, supervisor.outcome());
        }
        if (number > 0) {
            leaveOtherWorlds();
        }
    }

    private void leaveOtherWorlds() {
        attempt.names.withdrawAll(publisher -> publisher.worldId().equals(id));
        if (supervisor.isOnProbation() && areSurvived()) {
            // The parent may have met these ranks just before they failed.
            for (int rank = 0; rank < spec.size(); rank++) {
                attempt.casualties.announce(new RankId(id, rank));
            }
        }
    }

    private void reportTimeout() {
        try {
            // A job of other programs gets no list of ranks that cannot answer.
            if (monitor.watchesAnyRank()
                    || spec.ranks().stream().anyMatch(rank -> rank.program() instanceof Program.Java)) {
                attempt.output.report("jmpiexec: " + prefix()
                        + "the time is up, and this is what the ranks were doing\n" + monitor.report());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void start() {
        try {
            PmiHandler handler = new ControlService(pmi, deaths, new WorldControl(attempt, this));
            OutputSink.Streams streams = number == 0 ? attempt.output : attempt.output.ofSpawned(spec, number);
            Map<String, HostPlan> remote = new LinkedHashMap<>(plans);
            HostPlan local = remote.remove(RankSpec.THIS_HOST);
            if (!remote.isEmpty()) {
                Map<String, String> variables = Variables.forOtherHosts(spec.forwarding(), attempt.restart);
                RemoteHosts hosts = new RemoteHosts(
                        remote,
                        spec.launcher(),
                        new RemoteHosts.World(variables, handler, pmi, supervisor, streams, attempt.input));
                remoteHosts = hosts;
                prepareForLosses();
                hosts.start();
            }
            if (local != null) {
                LocalRanks ranks = new LocalRanks(local, handler, supervisor, streams);
                localRanks = ranks;
                ranks.start(Variables.forThisHost(spec.forwarding(), attempt.restart), Redirect.INHERIT);
            } else {
                HostPlan none = new HostPlan(
                        id, spec.size(), new TreeMap<>(), 0, Binding.NONE, JobSpec.NO_INPUT, Duration.ZERO, Set.of());
                statusOnly = new LocalRanks(none, handler, supervisor, streams);
            }
        } catch (IOException e) {
            supervisor.failed("cannot prepare the job's files and socket: " + e);
        }
    }

    private static String programOf(JobSpec spec) {
        Program first = spec.ranks().getFirst().program();
        return first instanceof Program.Java java
                ? Objects.requireNonNullElse(java.mainClass(), "java")
                : ((Program.Executable) first).words().getFirst();
    }

    private void finish(boolean succeeded) {
        Duration grace = spec.policy().graceIf(supervisor.wasStopped());
        RemoteHosts remote = remoteHosts;
        if (remote != null) {
            remote.beginEnd(succeeded, grace);
        }
        if (statusOnly != null) {
            statusOnly.close();
        }
        LocalRanks local = localRanks;
        if (local != null) {
            if (!succeeded) {
                local.end(grace);
            }
            local.drainOutput();
            local.close();
        }
        if (remote != null) {
            remote.awaitEnd();
        }
        deaths.close();
    }
}
