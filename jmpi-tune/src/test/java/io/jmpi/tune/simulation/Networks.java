package io.jmpi.tune.simulation;

import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Networks whose links move a byte a nanosecond. */
final class Networks {
    static final double BYTE = 1e-9;
    static final int EAGER_LIMIT = 256 << 10;

    private Networks() {}

    static Topology topology(String name, int cpusPerRouter, String... failedLinks) {
        try {
            return Topologies.of(name, cpusPerRouter, List.of(failedLinks));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Costs costs(double latency, double overhead) {
        return new Costs(latency, 1 / BYTE, 10 / BYTE, overhead, EAGER_LIMIT);
    }

    static Network network(String name, boolean allPorts, double latency) {
        Topology topology = topology(name, 1);
        return new Network(topology, Routing.usualFor(topology), allPorts, costs(latency, 0));
    }

    static Prediction run(Network network, List<List<Action>> programs) {
        return Simulation.run(
                network,
                Mapping.block(network.topology(), programs.size()),
                rank -> programs.get(rank).iterator());
    }
}
