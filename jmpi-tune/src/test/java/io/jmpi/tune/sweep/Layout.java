package io.jmpi.tune.sweep;

import io.jmpi.core.schedule.Hosts;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.Routing;
import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Hosts of a fat tree with full bisection and switches of 32 ports, each with equally many consecutive ranks. */
record Layout(int hosts, int perHost) {
    static final int ARITY = 16;

    /** By levels and ranks on a host, since the largest routes take seconds to find. */
    private static final Map<List<Integer>, Network> NETWORKS = new HashMap<>();

    int ranks() {
        return hosts * perHost;
    }

    /** The least tree that has room. A host's one link is all the port that its ranks need. */
    Network network(Costs costs) {
        int levels = hosts <= ARITY ? 1 : hosts <= ARITY * ARITY ? 2 : 3;
        return NETWORKS.computeIfAbsent(List.of(levels, perHost), _ -> {
                    try {
                        Topology tree = Topologies.of("fattree:" + ARITY + "," + levels, perHost, List.of());
                        return new Network(tree, Routing.BALANCED, true, costs);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .with(costs);
    }

    Hosts table(Costs costs) {
        return new Hosts(IntStream.range(0, ranks()).map(rank -> rank / perHost).toArray(), false, costs.rdma());
    }

    @Override
    public String toString() {
        return hosts + "x" + perHost;
    }
}
