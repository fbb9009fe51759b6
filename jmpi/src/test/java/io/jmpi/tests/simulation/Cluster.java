package io.jmpi.tests.simulation;

import io.jmpi.Comm;
import io.jmpi.collectives.Catalogue;
import io.jmpi.core.comm.BoardSheets;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.comm.Job;
import io.jmpi.core.comm.Membership;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.SendBuffer;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.runtime.Floors;
import io.jmpi.core.runtime.Wiring;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.Mailbox;
import io.jmpi.spi.FileFactory;
import io.jmpi.spi.TaskPoolFactory;
import io.jmpi.spi.WindowFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Real engines on simulated hosts, with one network inside hosts and another between them. Each rank has two
 * communicators: the world, and one with the same ranks in another order.
 */
final class Cluster {
    static final int COMMS = 2;

    private static final PlannerProvider PLANNERS = Objects.requireNonNull(PlannerProvider.installed());

    final int size;
    final List<Rank> ranks = new ArrayList<>();
    final Map<String, String> properties = new TreeMap<>();
    private final Network inside;
    private final Network between;
    private final Hosts hosts;

    Cluster(Run run, boolean transfersFail) {
        size = 2 + run.below(7);
        inside = new Network(run, size, transfersFail);
        between = new Network(run, size, transfersFail);
        int[] labels = new int[size];
        int hostCount = run.oneOf(1, 2, 3, 100);
        Arrays.setAll(labels, _ -> run.below(hostCount));
        hosts = new Hosts(labels, run.chance(30));
        chooseSettings(run);
        Settings settings = new Settings(properties, Map.of());
        Planner planner = PLANNERS.planner(settings);

        int[] order = new int[size];
        int turn = run.below(size);
        Arrays.setAll(order, member -> Math.floorMod(turn - member, size));
        for (int rank = 0; rank < size; rank++) {
            Host host = new Host(rank, new Mailbox[size], false);
            Floors floors = new Floors(
                    new Wiring(
                            rank,
                            size,
                            inside.endpoint(rank),
                            neighbours(rank),
                            hosts.count() == 1 ? null : between.endpoint(rank),
                            host,
                            hosts),
                    settings,
                    new Scheduler(host));
            Job job = new BareJob(planner, host, hosts);
            int[] ids = new int[size];
            Arrays.fill(ids, floors.home.newContextId());
            Context reordered = new Context(floors.home, Math.floorMod(turn - rank, size), order, ids);
            List<Comm> comms = List.of(
                    new Communicator(job, new Membership(floors.home.world, hosts, null)),
                    new Communicator(job, new Membership(reordered, hosts.select(order), null)));
            ranks.add(new Rank(run, rank, floors, comms));
        }
    }

    private void chooseSettings(Run run) {
        properties.put("jmpi.progress", run.chance(70) ? "on-demand" : "none");
        properties.put("jmpi.unexpected-budget", Integer.toString(size * run.oneOf(0, 300, 1000, 4000, 100_000)));
        properties.put("jmpi.collective.piece", run.oneOf(List.of("auto", "8", "40", "256")));
        properties.put("jmpi.collective.radix", Integer.toString(run.oneOf(2, 3, 4, 8)));
        for (Collective collective : Collective.values()) {
            properties.put(setting(collective), run.chance(15) ? "auto" : run.oneOf(Catalogue.names(collective)));
        }
    }

    private static String setting(Collective collective) {
        return "jmpi.collective." + collective.label();
    }

    String algorithm(Collective collective) {
        return collective.label() + " by " + properties.get(setting(collective));
    }

    /** The rank that has this number in one of the communicators. */
    Rank member(int comm, int member) {
        for (Rank rank : ranks) {
            if (rank.comms.get(comm).rank() == member) {
                return rank;
            }
        }
        throw new IllegalArgumentException("no member " + member);
    }

    private BitSet neighbours(int rank) {
        BitSet neighbours = new BitSet();
        for (int other : hosts.ranksOn(hosts.hostOf(rank))) {
            neighbours.set(other);
        }
        return neighbours;
    }

    void kill(int victim) {
        BitSet witnesses = neighbours(victim);
        inside.kill(victim, witnesses);
        witnesses.flip(0, size);
        between.kill(victim, witnesses);
    }

    void requireEmptyNetworks() {
        inside.requireEmpty();
        between.requireEmpty();
    }

    @Override
    public String toString() {
        return size + " ranks on hosts " + hosts + " with " + properties;
    }

    /** Only what messages and collectives need. */
    private record BareJob(Planner planner, Host host, Hosts hosts) implements Job {
        @Override
        public BoardSheets sheets() {
            throw new UnsupportedOperationException("a simulation has no shared memory");
        }

        @Override
        public SendBuffer sendBuffer() {
            throw new UnsupportedOperationException("a simulation makes no buffered sends");
        }

        @Override
        public Comm self() {
            throw new UnsupportedOperationException("a simulation has no communicator of one rank");
        }

        @Override
        public WindowFactory windows(Communicator comm) {
            throw new UnsupportedOperationException("a simulation has no windows");
        }

        @Override
        public FileFactory files(Communicator comm) {
            throw new UnsupportedOperationException("a simulation has no files");
        }

        @Override
        public TaskPoolFactory pools(Communicator comm) {
            throw new UnsupportedOperationException("a simulation has no pools");
        }

        @Override
        public void abort(int exitCode) {
            throw new AssertionError("a rank aborted with exit code " + exitCode);
        }
    }
}
