package io.jmpi.launch.remote;

import io.jmpi.launch.Launcher;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.RankSignal;
import io.jmpi.launch.host.HostPlan;
import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.host.RankEvents;
import io.jmpi.launch.pmi.PmiHandler;
import io.jmpi.launch.pmi.PmiService;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The hosts of one world, other than the launcher's own. Their ranks start when all of them have an agent and their
 * files, so no host that runs ranks is ever needed to prepare another.
 */
public final class RemoteHosts {
    /** How long all agents may be silent once they have been told to kill their ranks, or to finish. */
    private static final Duration KILLING = Duration.ofSeconds(4);

    private static final Duration FINISHING = Duration.ofMinutes(1);

    /** A host that takes no signal for this long must not hold up the launcher. */
    private static final Duration SIGNALLING = Duration.ofSeconds(1);

    /**
     * What the hosts get from their world, and report to.
     *
     * @param variables those that the launcher forwards
     */
    public record World(
            Map<String, String> variables,
            PmiHandler pmi,
            PmiService values,
            RankEvents events,
            OutputSink.Streams streams,
            StandardInput input) {}

    /**
     * What the hosts have cost the launcher.
     *
     * @param startedAt the {@link System#nanoTime} at which their ranks were told to start, if they were
     * @param messages from agents, other than for streams, copies and the upkeep of links
     */
    public record Counts(@Nullable Long startedAt, int connections, long messages, long copiedBytes) {}

    final Shipment shipment = new Shipment();
    final AgentTree tree;

    private final World world;
    private final Shells shells;
    private final JobSecret secret = new JobSecret();
    private final List<RemoteHost> hosts = new ArrayList<>();
    private final Map<Integer, RemoteHost> hostOfRank = new HashMap<>();
    private volatile long lastActive;

    // Guarded by this, which is taken before the tree's lock.
    private @Nullable SlurmStep step;
    private @Nullable Long startedAt;
    private final BitSet staged = new BitSet();
    private int settled;
    private int deliveries;
    private boolean ending;
    private Duration patience = Duration.ZERO;

    /** Starts nothing yet. */
    public RemoteHosts(Map<String, HostPlan> plans, Launcher launcher, World world) throws IOException {
        this(plans, launcher, world, Carrier.Factory::of);
    }

    RemoteHosts(
            Map<String, HostPlan> plans, Launcher launcher, World world, Function<JobSecret, Carrier.Factory> carriers)
            throws IOException {
        this.world = world;
        this.shells = new Shells(launcher);
        plans.forEach((name, plan) -> {
            RemoteHost host = new RemoteHost(this, world, hosts.size(), name, plan);
            hosts.add(host);
            plan.ranks().keySet().forEach(rank -> hostOfRank.put(rank, host));
        });
        tree = new AgentTree(hosts, launcher.fanOut(), shells, carriers.apply(secret), shipment);
    }

    /** Starts an agent on each host, without waiting for any. A failure is reported as an event. */
    public void start() {
        List<String> names = hosts.stream().map(RemoteHost::name).toList();
        for (String name : names) {
            if (!Shells.isHostName(name)) {
                world.events().fail(new Outcome(1, "host " + name + ": that is no host name"));
                return;
            }
        }
        world.values().shareWith(batch -> tree.broadcast(new Frame(Kind.VALUES, 0, batch)));
        Background.start(
                "jmpiexec-death-feed",
                () -> world.pmi().deaths().follow(line -> tree.broadcast(new Frame(Kind.DEATH, 0, line))));
        if (shells.useSlurm() && names.size() > 1) {
            Background.start("jmpiexec-step", () -> startStep(names));
        } else {
            tree.open(null);
        }
    }

    /** From now on, the loss of a host is not that of the hosts that were reached through it. */
    public void survive() {
        tree.survive();
    }

    /** Returns when it has been sent, if the ranks run, so that this process may be stopped next. */
    public void signal(RankSignal signal) {
        if (haveStarted()) {
            tree.broadcast(new Frame(Kind.SIGNAL, 0, signal.name()));
            tree.awaitSent(Background.deadline(SIGNALLING));
        }
    }

    /** Has the rank killed with all that it started, if it is on one of these hosts. It never blocks. */
    public void kill(int rank) {
        RemoteHost host = hostOfRank.get(rank);
        if (host != null && haveStarted() && !host.isLost()) {
            // As a broadcast, so that the order to finish cannot overtake it.
            tree.broadcast(new Frame(Kind.REMOVE, rank));
        }
    }

    /** Whether the rank's agent has answered since this call, or has no ranks yet. Neither the call nor its result blocks. */
    public BooleanSupplier ping(int rank) {
        RemoteHost host = hostOfRank.get(rank);
        return host != null && haveStarted() ? host.ping() : () -> true;
    }

    /** Tells the agents that the world is over. It never blocks, whatever has become of a host. */
    public synchronized void beginEnd(boolean succeeded, Duration grace) {
        ending = true;
        onActivity();
        patience = succeeded ? FINISHING : KILLING.plus(grace);
        if (startedAt != null) {
            tree.broadcast(new Frame(succeeded ? Kind.FINISH : Kind.KILL, (int) grace.toMillis()));
        }
    }

    /** Waits until the hosts have cleaned up and their output is delivered, however slow the reader of that. */
    public void awaitEnd() {
        if (haveStarted() && !awaitSettled()) {
            // Parents come first, and so get the blame.
            hosts.forEach(host -> host.onLost("it has stopped answering"));
        }
        hosts.forEach(host -> host.input.lose());
        tree.close(host -> haveStarted() && hosts.get(host).isLost());
        SlurmStep started;
        synchronized (this) {
            started = step;
        }
        if (started != null) {
            started.close();
        }
    }

    /** The hosts that hold up the start of all, without those that only wait for their parents. */
    public synchronized List<String> unprepared() {
        return IntStream.range(0, hosts.size())
                .filter(host -> !staged.get(host) && tree.isBeingReached(host))
                .mapToObj(host -> hosts.get(host).name())
                .toList();
    }

    public synchronized Counts counts() {
        return new Counts(startedAt, tree.connections(), tree.messages(), shipment.sentBytes());
    }

    synchronized boolean haveStarted() {
        return startedAt != null;
    }

    synchronized void onStaged(int host) {
        staged.set(host);
        if (staged.cardinality() < hosts.size() || ending) {
            return;
        }
        startedAt = System.nanoTime();
        tree.broadcast(new Frame(Kind.START, 0));
        tree.releaseBroadcasts();
        RemoteHost reader = hostOfRank.get(hosts.getFirst().plan.inputRank());
        if (reader != null) {
            Background.start(
                    "jmpiexec-input",
                    () -> world.input().forward(reader.input.sink(Frame.INPUT), () -> !isEnding() && !reader.isLost()));
        }
    }

    /** A host is done, or lost. */
    synchronized void onSettled() {
        settled++;
        notifyAll();
    }

    void onActivity() {
        lastActive = System.nanoTime();
    }

    synchronized void onDeliveryBegun() {
        deliveries++;
    }

    synchronized void onDeliveryEnded() {
        onActivity();
        if (--deliveries == 0 && ending) {
            notifyAll();
        }
    }

    private synchronized boolean isEnding() {
        return ending;
    }

    private void startStep(List<String> names) {
        try {
            SlurmStep started;
            synchronized (this) {
                if (ending) {
                    return;
                }
                started = new SlurmStep(names, shells.onAll(names));
                step = started;
            }
            started.startAgents(secret);
            tree.open(started);
        } catch (IOException | InterruptedException e) {
            if (!isEnding()) {
                world.events().fail(new Outcome(1, String.valueOf(e.getMessage())));
            }
        }
    }

    /** False if it gave up. */
    private synchronized boolean awaitSettled() {
        try {
            while (settled < hosts.size() || deliveries > 0) {
                long left = lastActive + patience.toNanos() - System.nanoTime();
                if (deliveries > 0) {
                    wait();
                } else if (left > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                } else {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
