package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Comm;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.core.schedule.Collective;

/** One rank's part in a collective, which runs once, or for several rounds if it is persistent. */
final class CollectivePart {
    private final Rank rank;
    private final Comm comm;
    private final CollectiveCase call;
    private final String name;
    private final Words in;
    private final Words out;
    private final boolean awaited;

    /** By round, how many ranks have started it. All parts share this. */
    private final int[] started;

    private CollectivePart(Run run, Rank rank, Comm comm, CollectiveCase call, String name, int[] started) {
        this.rank = rank;
        this.comm = comm;
        this.call = call;
        this.name = name;
        this.started = started;
        in = new Words(run, call.input(comm.rank(), 0).length);
        out = call.inPlace ? in : new Words(run, call.result(comm.rank(), 0).length);
        awaited = run.chance(25);
    }

    /** Adds one collective to every rank's script. */
    static void script(Run run, Cluster cluster) {
        CollectiveCase call = new CollectiveCase(run, cluster);
        int comm = run.below(Cluster.COMMS);
        boolean persistent = run.chance(30);
        int[] started = new int[persistent ? 1 + run.below(3) : 1];
        String name = cluster.algorithm(call.kind);
        for (Rank rank : cluster.ranks) {
            CollectivePart part = new CollectivePart(run, rank, rank.comms.get(comm), call, name, started);
            rank.script.add(persistent ? part::startPersistent : part::startOnce);
        }
    }

    private void startOnce() {
        fill(0);
        track(call.call(comm.nonblocking(), comm.rank(), in.buf, out.buf), 0, () -> {});
    }

    private void startPersistent() {
        startRound(call.call(comm.persistent(), comm.rank(), in.buf, out.buf), 0);
    }

    private void startRound(PersistentRequest request, int round) {
        if (round < started.length) {
            fill(round);
            request.start();
            track(request, round, () -> startRound(request, round + 1));
        } else {
            request.close();
        }
    }

    private void fill(int round) {
        out.blank();
        in.write(call.input(comm.rank(), round));
        started[round]++;
    }

    /** The next round starts after an error too, since other ranks may not have seen one. */
    private void track(Request request, int round, Runnable next) {
        Runnable goOn = () -> {
            rank.awaitedCollectives -= awaited ? 1 : 0;
            in.blank();
            rank.attempt(next);
        };
        rank.awaitedCollectives += awaited ? 1 : 0;
        rank.track(
                name,
                request,
                _ -> {
                    check(round);
                    goOn.run();
                },
                goOn);
    }

    private void check(int round) {
        int member = comm.rank();
        require(
                !call.hasResult(member) || out.holds(call.result(member, round)),
                () -> "rank " + rank.number + " got wrong data in round " + round + " of " + name + ": " + call);
        require(
                call.inPlace || in.holds(call.input(member, round)),
                () -> "rank " + rank.number + " had its input changed by " + name + ": " + call);
        require(
                call.kind != Collective.BARRIER || started[round] == comm.size(),
                () -> "rank " + rank.number + " left " + name + " before all had entered");
    }
}
