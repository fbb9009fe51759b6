package io.jmpi.cli.tune;

import io.jmpi.cli.Refusal;
import io.jmpi.cli.options.NetworkOptions;
import io.jmpi.cli.options.ReplayOptions;
import io.jmpi.tune.replay.Recording;
import io.jmpi.tune.replay.SimulatedTuning;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.Routing;
import io.jmpi.tune.topology.Connectivity;
import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of {@code jmpi tune --simulate}. */
final class TuneSimulation {
    @Option(
            names = "--simulate",
            paramLabel = "TOPOLOGY",
            description = "Search over replays of one trace on this network, as jmpi simulate names it. Repeat it to"
                    + " choose among networks. The options below need it.")
    private List<String> topologyNames = new ArrayList<>();

    @Option(names = "--cpus-per-router", paramLabel = "N", description = "CPU c is on router c / N. Default: 1.")
    private int cpusPerRouter = 1;

    @Mixin
    private ReplayOptions replay = new ReplayOptions();

    @Mixin
    private NetworkOptions network = new NetworkOptions();

    @Spec
    private @Nullable CommandSpec own;

    /** Null without {@code --simulate}. */
    @Nullable
    TuneTarget target(List<String> command, boolean verifies) throws Refusal, IOException {
        List<String> given = given();
        if (topologyNames.isEmpty()) {
            if (!given.isEmpty()) {
                throw Refusal.usage(given.getFirst() + " needs --simulate TOPOLOGY");
            }
            return null;
        } else if (verifies || network.ownPaths(false)) {
            throw Refusal.usage((verifies ? "--verify" : "--routing schedule") + " does not apply to --simulate");
        } else if (command.isEmpty() == (replay.folder() == null)) {
            throw Refusal.usage("--simulate takes either --trace DIR, or a command to trace once after --");
        }
        // Before any run, which a mistake here would waste.
        replay.computeScale();
        List<Map<Routing, Network>> networks = new ArrayList<>();
        for (String name : topologyNames) {
            Topology topology = Topologies.of(name, cpusPerRouter, List.of());
            Connectivity.require(topology);
            networks.add(underEachRouting(topology));
        }
        return new TuneReplay(
                command.isEmpty() ? null : new TuneCommand(command),
                replay,
                String.join(" ", given),
                recording -> candidates(networks, recording));
    }

    /** The options that the user gave, each with its value. */
    private List<String> given() {
        List<String> given = new ArrayList<>();
        for (OptionSpec option : own == null ? List.<OptionSpec>of() : own.options()) {
            for (String value : option.originalStringValues()) {
                given.add(option.longestName() + (option.arity().max() == 0 ? "" : " " + TuneCommand.quoted(value)));
            }
        }
        return given;
    }

    private Map<Routing, Network> underEachRouting(Topology topology) throws Refusal {
        boolean allPorts = network.allPorts(false);
        Map<Routing, Network> networks = new LinkedHashMap<>();
        networks.put(network.routing(topology), network.network(topology, allPorts));
        // In a tree every routing takes the same paths.
        boolean isTree = topology.channels().size() == 2 * (topology.routers() - 1) && Routing.UP_DOWN.suits(topology);
        for (Routing routing : Routing.values()) {
            if (!network.fixesRouting() && !isTree && !networks.containsKey(routing) && routing.suits(topology)) {
                networks.put(routing, network.network(topology, routing, allPorts, network.costs(null)));
            }
        }
        return networks;
    }

    private List<SimulatedTuning.Candidate> candidates(List<Map<Routing, Network>> all, Recording recording)
            throws Refusal {
        List<SimulatedTuning.Candidate> candidates = new ArrayList<>();
        for (Map<Routing, Network> networks : all) {
            Topology topology = networks.values().iterator().next().topology();
            candidates.add(new SimulatedTuning.Candidate(networks, network.mapping(topology, recording)));
        }
        return candidates;
    }
}
