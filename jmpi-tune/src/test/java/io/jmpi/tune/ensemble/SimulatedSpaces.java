package io.jmpi.tune.ensemble;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Settings;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.PlannedCollective;
import io.jmpi.tune.simulation.Routing;
import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A program of three collectives on 16 ranks, its simulated time, and two spaces in which to tune it. */
final class SimulatedSpaces {
    private static final int RANKS = 16;
    private static final Costs COSTS = new Costs(1e-6, 1e9, 1e10, 1e-6, 256 << 10);

    private final Topology topology;
    private final Map<String, Network> networks = new HashMap<>();
    private final Map<List<Object>, Double> known = new HashMap<>();

    SimulatedSpaces(String topologyName) {
        topology = topology(topologyName, 1);
        for (Routing routing : Routing.values()) {
            networks.put(routing.label(), new Network(topology, routing, false, COSTS));
        }
    }

    static Topology topology(String name, int cpusPerRouter) {
        try {
            return Topologies.of(name, cpusPerRouter, List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With four mappings to choose from. */
    static Space small() {
        return space(choice("mapping", "block", "random:1", "random:2", "random:3"));
    }

    /** With all 16! mappings. */
    static Space large() {
        return space(Parameter.permutation("mapping", IntStream.range(0, RANKS).toArray()));
    }

    private static Space space(Parameter mapping) {
        return new Space(List.of(
                choice("bcast", "binomial", "k-nomial", "scatter-allgather", "circulant", "chain", "circuit", "direct"),
                Parameter.doubling("piece", 16 << 10, 512 << 10, 64 << 10)
                        .onlyWhen("bcast", "circulant", "chain", "circuit"),
                Parameter.doubling("radix", 2, 8, 4).onlyWhen("bcast", "k-nomial"),
                choice("allreduce", "recursive-doubling", "rabenseifner", "ring", "reduce-bcast", "star"),
                choice("alltoall", "bruck", "pairwise", "direct"),
                choice("routing", "dimension-order", "balanced", "up-down"),
                mapping));
    }

    private static Parameter choice(String name, String... values) {
        return Parameter.choice(name, List.of(values), values[0]);
    }

    /** Every configuration of a space with no permutation. */
    static List<Configuration> enumerate(Space space) {
        Stream<Configuration> all = Stream.of(new Configuration(Map.of()));
        for (Parameter parameter : space.parameters()) {
            all = all.flatMap(
                    partial -> parameter.values().stream().map(value -> partial.with(parameter.name(), value)));
        }
        return all.map(space::complete).distinct().toList();
    }

    double seconds(Configuration configuration) {
        return seconds(configuration, Collective.BCAST, 1 << 20, "piece", "radix")
                + seconds(configuration, Collective.ALLREDUCE, 512 << 10)
                + seconds(configuration, Collective.ALLTOALL, 32 << 10);
    }

    private double seconds(Configuration configuration, Collective collective, long bytes, String... options) {
        List<String> names = new ArrayList<>(List.of(options));
        names.add(collective.label());
        Map<String, String> settings = new HashMap<>();
        for (String name : names) {
            if (configuration.has(name)) settings.put("jmpi.collective." + name, configuration.get(name));
        }
        Mapping mapping = mapping(configuration);
        Network network = networks.get(configuration.get("routing"));
        return known.computeIfAbsent(
                List.of(settings, mapping, network),
                _ -> new PlannedCollective(new Settings(settings, Map.of()), collective, bytes, mapping.hosts(network))
                        .simulate(network, mapping)
                        .seconds());
    }

    private Mapping mapping(Configuration configuration) {
        String text = configuration.get("mapping");
        if (text.equals("block")) return Mapping.block(topology, RANKS);
        if (text.startsWith("random:")) return Mapping.random(topology, RANKS, Long.parseLong(text.substring(7)));
        return new Mapping(IntStream.of(configuration.order("mapping")).boxed().toList());
    }
}
