package io.jmpi.cli.simulate;

import io.jmpi.MpiException;
import io.jmpi.cli.Options;
import io.jmpi.cli.Refusal;
import io.jmpi.cli.options.NetworkOptions;
import io.jmpi.cli.options.Quantity;
import io.jmpi.cli.options.ReplayOptions;
import io.jmpi.cli.options.TopologyOptions;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Settings;
import io.jmpi.profile.Profile;
import io.jmpi.tune.replay.Recording;
import io.jmpi.tune.replay.SimulatedTuning;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.PlannedCollective;
import io.jmpi.tune.simulation.PlannedExchange;
import io.jmpi.tune.simulation.Prediction;
import io.jmpi.tune.simulation.Routing;
import io.jmpi.tune.topology.Topology;
import io.jmpi.tune.trace.TraceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The {@code jmpi simulate} command. */
@Command(
        name = "simulate",
        subcommands = SimulateChain.class,
        description = "Predict the time of a collective or a traced job on a network, and show the busiest links.",
        abbreviateSynopsis = true,
        sortOptions = false)
public final class Simulate implements Callable<Integer> {
    private static final int LINKS_SHOWN = 5;

    private static final String TERMS = """

            The time is predicted, from a common start until the last rank has finished.
            A link is busy for the part of that time which its bytes take at its full rate.
            A link such as 0 -> 1 joins two routers. A router is a host or a switch; a CPU is a rank's place on a host.
            A port is a CPU's own link into or out of the network. With all ports, only the routers' links limit it.
            The routing chooses each message's path: see --routing in jmpi simulate --help.
            """;

    /** A group, so that a subcommand can do without its required option. */
    @ArgGroup(exclusive = false)
    private @Nullable TopologyOptions topologyOptions;

    @Option(names = "--collective", paramLabel = "NAME", description = "The operation, such as bcast or allreduce.")
    private @Nullable String collective;

    @Option(
            names = "--algorithm",
            parameterConsumer = AnyWord.class,
            paramLabel = "NAME",
            description = "Default: the one that a job would choose.")
    private @Nullable String algorithm;

    @Option(names = "--schedule", paramLabel = "FILE", description = "Run a file from jmpi schedule instead.")
    private @Nullable Path schedule;

    @Mixin
    private ReplayOptions replay = new ReplayOptions();

    @Option(names = "--profile", paramLabel = "FILE", description = "Replay the trace under this profile.")
    private @Nullable Path profileFile;

    @Option(
            names = "--bytes",
            paramLabel = "SIZE",
            description = "Of the data, or of one block where there are blocks, as in 8 or 16M. Default: 1M.")
    private @Nullable String bytes;

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "N",
            description = "Default: one on each CPU.")
    private @Nullable String ranks;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A setting, such as -Djmpi.collective.piece=64k.")
    private Map<String, String> settings = new HashMap<>();

    @Mixin
    private NetworkOptions options = new NetworkOptions();

    @Override
    public Integer call() {
        try {
            Path trace = replay.folder();
            if (topologyOptions == null) {
                throw Refusal.usage("name a network with --topology, such as torus:4x4");
            } else if (trace != null && collective == null && schedule == null) {
                simulateTrace(topologyOptions.topology(), trace);
            } else if (trace == null && (profileFile != null || replay.shapesTheReplay())) {
                throw Refusal.usage("--profile and --compute-scale apply to --trace DIR");
            } else if (collective != null && schedule == null && trace == null) {
                simulateCollective(topologyOptions.topology(), operation(collective));
            } else if (schedule != null && collective == null && trace == null) {
                simulateSchedule(topologyOptions.topology(), schedule);
            } else {
                throw Refusal.usage("give one of --collective NAME, --schedule FILE and --trace DIR");
            }
            return 0;
        } catch (Refusal | IllegalArgumentException | MpiException e) {
            System.err.println("jmpi simulate: " + e.getMessage());
            return 2;
        } catch (IOException e) {
            System.err.println("jmpi simulate: " + e.getMessage());
            return 1;
        }
    }

    private void simulateCollective(Topology topology, Collective operation) throws Refusal {
        if (options.ownPaths(false)) {
            throw Refusal.usage("--routing schedule takes the paths from a file: give --schedule FILE");
        }
        long size = operation == Collective.BARRIER ? 0 : size();
        Mapping mapping = options.mapping(topology, givenRanks(), topology.cpus());
        Map<String, String> given = new HashMap<>(settings);
        if (algorithm != null) {
            given.put("jmpi.collective." + operation.label(), algorithm);
        }
        PlannedCollective.check(given);
        boolean allPorts = options.allPorts(false);
        Network network = options.network(topology, allPorts);
        PlannedCollective planned =
                new PlannedCollective(Settings.ofProcess(given), operation, size, mapping.hosts(network));
        Prediction result = planned.simulate(network, mapping);
        System.out.println(operation.label() + " (" + planned.algorithm() + ") of " + size + " bytes"
                + where(topology, mapping, options.routing(topology).label(), allPorts));
        System.out.println("time: " + Quantity.time(result.seconds()));
        printTraffic(result);
    }

    private void simulateSchedule(Topology topology, Path file) throws Refusal, IOException {
        if (algorithm != null || !settings.isEmpty()) {
            throw Refusal.usage("--algorithm and -D apply to --collective, not to --schedule");
        }
        long size = size();
        PlannedExchange planned = new PlannedExchange(file);
        Mapping mapping = options.mapping(topology, givenRanks(), planned.ranks());
        boolean allPorts = options.allPorts(planned.needsAllPorts());
        boolean ownPaths = options.ownPaths(true);
        Network network = options.network(topology, allPorts);
        Prediction inStep = planned.simulate(network, mapping, size, ownPaths, true);
        Prediction free = planned.simulate(network, mapping, size, ownPaths, false);
        String routing =
                ownPaths ? NetworkOptions.OWN_PATHS : options.routing(topology).label();
        System.out.println(file + " (" + planned.steps() + " steps) of " + size + " bytes"
                + where(topology, mapping, routing, allPorts));
        System.out.println("time: " + Quantity.time(inStep.seconds()));
        System.out.println("with no common clock, as real ranks run it: " + Quantity.time(free.seconds()));
        printTraffic(inStep);
    }

    private void simulateTrace(Topology topology, Path folder) throws Refusal, IOException {
        if (algorithm != null || bytes != null || ranks != null || options.ownPaths(false)) {
            throw Refusal.usage("--algorithm, --bytes, --ranks and --routing schedule do not apply to --trace;"
                    + " choose an algorithm as in -Djmpi.collective.bcast=chain");
        }
        double scale = replay.computeScale();
        PlannedCollective.check(settings);
        Profile profile = profileFile == null ? Profile.of(Map.of()) : Profile.read(profileFile);
        Recording recording = replay.load("simulate", TraceFiles.open(folder));
        profile.checkJobHas(recording.ranks(), Profile.RANKS);
        Mapping mapping = mapping(topology, recording, profile);
        boolean allPorts = options.allPorts(false);
        Routing routing = options.routing(topology);
        Costs costs = options.costs(profile.settings().get(SimulatedTuning.EAGER_LIMIT));
        Prediction result = recording.replay(
                options.network(topology, routing, allPorts, costs),
                mapping,
                profile.below(Settings.ofProcess(settings)),
                scale);
        System.out.println(folder + where(topology, mapping, routing.label(), allPorts));
        if (!options.fixesMapping() && !places(profile) && recording.recordedMapping(topology) == null) {
            System.out.println("mapping: block, since the recorded hosts do not fit");
        }
        System.out.println("time: " + Quantity.time(result.seconds()));
        System.out.println("recorded: " + Quantity.time(recording.seconds()));
        printTraffic(result);
    }

    private Mapping mapping(Topology topology, Recording recording, Profile profile) throws Refusal {
        if (options.fixesMapping() || !places(profile)) {
            return options.mapping(topology, recording);
        }
        return Mapping.onRouters(
                topology,
                profile.mapping().isEmpty()
                        ? IntStream.range(0, recording.ranks())
                                .mapToObj(rank -> rank / profile.ranksPerHost())
                                .toList()
                        : profile.mapping());
    }

    private static boolean places(Profile profile) {
        return !profile.mapping().isEmpty() || profile.ranksPerHost() > 0;
    }

    private long size() throws Refusal {
        return Quantity.bytes("--bytes", bytes == null ? "1M" : bytes);
    }

    private @Nullable Integer givenRanks() throws Refusal {
        return ranks == null ? null : Options.wholeNumber("--ranks", ranks, 1, Integer.MAX_VALUE);
    }

    private static Collective operation(String name) throws Refusal {
        List<String> names =
                PlannedCollective.OPERATIONS.stream().map(Collective::label).toList();
        if (!names.contains(NetworkOptions.word(name))) {
            throw NetworkOptions.notAmong("--collective", name, names);
        }
        return PlannedCollective.OPERATIONS.get(names.indexOf(NetworkOptions.word(name)));
    }

    private static String where(Topology topology, Mapping mapping, String routing, boolean allPorts) {
        return " on " + mapping.ranks() + " ranks of " + topology.name() + ", " + routing + " routing, "
                + (allPorts ? "all ports" : "one port");
    }

    private static void printTraffic(Prediction result) {
        System.out.println("messages: " + result.messages());
        if (!result.loads().isEmpty()) {
            System.out.printf("%-22s %6s %15s %9s%n", "busiest links", "busy", "bytes", "messages");
        }
        result.loads().stream()
                .limit(LINKS_SHOWN)
                .forEach(load -> System.out.printf(
                        Locale.ROOT,
                        "%-22s %5.1f%% %15d %9d%n",
                        load.link(),
                        100 * load.seconds() / result.seconds(),
                        load.bytes(),
                        load.messages()));
        System.out.print(TERMS);
    }

    /** Picocli would take the algorithm "chain" for the subcommand. */
    static final class AnyWord implements IParameterConsumer {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's choice
        public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
            if (words.isEmpty()) {
                throw new ParameterException(command.commandLine(), "--algorithm needs a name");
            }
            option.setValue(words.pop());
        }
    }
}
