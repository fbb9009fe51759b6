package io.jmpi.tune.schedule;

import io.jmpi.tune.topology.Topology;
import java.util.List;

/**
 * A many-to-many exchange to schedule. Nothing passes from a CPU to itself.
 *
 * @param senders CPUs, ascending and without repeats; so are the receivers
 */
public record ScheduleProblem(
        Topology topology, Pattern pattern, boolean allPorts, List<Integer> senders, List<Integer> receivers) {
    /** What each sender has. */
    public enum Pattern {
        /** A different message for each receiver, sent directly. */
        SCATTER,
        /** One message for all receivers, which a receiver may forward from the next step on. */
        BROADCAST
    }

    /** How many messages a CPU may send in a step, and how many it may receive. */
    public int ports(int cpu) {
        return allPorts ? Math.max(1, topology.leaving(topology.routerOf(cpu)).length) : 1;
    }
}
