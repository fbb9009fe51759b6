package io.jmpi.tune.bound;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.topology.Topology;
import java.util.stream.IntStream;

/** A problem counted by router, and the two bounds that are plain sums. */
final class Traffic {
    final ScheduleProblem problem;
    final Topology topology;
    final boolean scatter;

    // By channel.
    final int[] from;
    final int[] to;

    // By router: how many of its CPUs send, receive, and do both; and the ports of each.
    final int[] senders;
    final int[] receivers;
    final int[] both;
    final int[] ports;

    Traffic(ScheduleProblem problem) {
        this.problem = problem;
        topology = problem.topology();
        scatter = problem.pattern() == ScheduleProblem.Pattern.SCATTER;
        from = topology.channels().stream().mapToInt(Topology.Channel::from).toArray();
        to = topology.channels().stream().mapToInt(Topology.Channel::to).toArray();
        senders = new int[topology.routers()];
        receivers = new int[topology.routers()];
        both = new int[topology.routers()];
        ports = IntStream.range(0, topology.routers())
                .map(router -> router < topology.hostRouters() ? problem.ports(router * topology.cpusPerRouter()) : 0)
                .toArray();
        boolean[] sends = new boolean[topology.cpus()];
        for (int cpu : problem.senders()) {
            sends[cpu] = true;
            senders[topology.routerOf(cpu)]++;
        }
        for (int cpu : problem.receivers()) {
            receivers[topology.routerOf(cpu)]++;
            both[topology.routerOf(cpu)] += sends[cpu] ? 1 : 0;
        }
    }

    int routers() {
        return topology.routers();
    }

    int channels() {
        return from.length;
    }

    /** Each receiver takes every message through its ports, and in a scatter each sender sends all of its own. */
    int messagesPerPort() {
        int bound = 0;
        for (int router = 0; router < routers(); router++) {
            if (receivers[router] > 0) {
                int own = both[router] == receivers[router] ? 1 : 0;
                bound = Math.max(bound, steps(problem.senders().size() - own, ports[router]));
            }
            if (scatter && senders[router] > 0) {
                int own = both[router] == senders[router] ? 1 : 0;
                bound = Math.max(bound, steps(problem.receivers().size() - own, ports[router]));
            }
        }
        return bound;
    }

    /** A scatter's bound: its messages make at least so many hops, and a step has one hop for each channel. */
    int hopsPerChannel() {
        long hops = 0;
        for (int target = 0; target < routers(); target++) {
            if (receivers[target] == 0) {
                continue;
            }
            int[] distances = topology.distancesTo(target);
            for (int source = 0; source < routers(); source++) {
                if (senders[source] > 0 && distances[source] == Topology.UNREACHABLE) {
                    throw new IllegalArgumentException("the network is disconnected: no path leads from router "
                            + source + " to router " + target);
                }
                hops += (long) senders[source] * receivers[target] * distances[source];
            }
        }
        return steps(hops, channels());
    }

    /** The whole steps that some work takes; there may be no capacity only if there is no work. */
    static int steps(long work, long perStep) {
        return work <= 0 ? 0 : (int) Math.min(Integer.MAX_VALUE, Math.ceilDiv(work, perStep));
    }
}
