package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Comm;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.core.schedule.Collective;
import java.util.ArrayList;
import java.util.List;

/** One rank's part in a non-blocking collective, which runs once, or for several rounds if it is persistent. */
final class CollectivePart {
    private final Rank rank;
    private final Comm comm;
    private final CollectiveCase call;
    private final String name;
    private final Words in;
    private final Words out;

    /** Whether the script waits for the first round. Later ones need ranks that may be in a blocking call by then. */
    private final boolean awaited;

    private boolean ended;

    /** By round, how many ranks have started it. All parts share this. */
    private final int[] started;

    private CollectivePart(
            Run run, Rank rank, Comm comm, CollectiveCase call, String name, int[] started, boolean awaited) {
        this.rank = rank;
        this.comm = comm;
        this.call = call;
        this.name = name;
        this.started = started;
        in = new Words(run, call.input(comm.rank(), 0).length);
        out = call.inPlace ? in : new Words(run, call.result(comm.rank(), 0).length);
        this.awaited = awaited;
    }

    /** Adds one collective to every rank's script. */
    static void script(Run run, Cluster cluster) {
        CollectiveCase call = new CollectiveCase(run, cluster, run.oneOf(List.of(Collective.values())));
        int comm = run.below(Cluster.TRAFFIC_COMMS);
        boolean persistent = run.chance(30);
        int[] started = new int[persistent ? 1 + run.below(3) : 1];
        String name = cluster.algorithm(call.kind);
        // An alltoallw is only messages, and a small one need not disturb its receiver.
        Rank computing = cluster.hasHelpers() && !call.byBuffers && run.chance(20) ? run.oneOf(cluster.ranks) : null;
        List<CollectivePart> others = new ArrayList<>();
        for (Rank rank : cluster.ranks) {
            boolean computes = rank.equals(computing);
            boolean awaited = computing == null ? run.chance(25) : !computes;
            CollectivePart part = new CollectivePart(run, rank, rank.comms.get(comm), call, name, started, awaited);
            rank.main.script.add(persistent ? part::startPersistent : part::startOnce);
            if (computes) {
                rank.main.script.add(() -> rank.main.computeUntil(
                        "computing beside a collective", () -> others.stream().allMatch(other -> other.ended)));
            } else {
                others.add(part);
            }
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
            rank.awaitedCollectives -= awaited && round == 0 ? 1 : 0;
            ended = true;
            in.blank();
            rank.attempt(next);
        };
        rank.awaitedCollectives += awaited && round == 0 ? 1 : 0;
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
        call.check(name, comm.rank(), round, in, out);
        require(
                call.kind != Collective.BARRIER || started[round] == comm.size(),
                () -> "rank " + rank.number + " left " + name + " before all had entered");
    }
}
