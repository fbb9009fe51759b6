package io.jmpi.cli.options;

import io.jmpi.cli.Options;
import io.jmpi.cli.Refusal;
import io.jmpi.core.settings.Suggestions;
import io.jmpi.tune.replay.Recording;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.Routing;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a simulated network moves messages, and where the ranks are on it. */
public final class NetworkOptions {
    public static final String OWN_PATHS = "schedule";

    private static final Costs PLAIN = new Costs(1e-6, 1e9, 10e9, 0, 256 << 10);

    @Option(
            names = "--network",
            paramLabel = "KIND",
            description =
                    "infiniband or ethernet: usual costs in place of the defaults below, and the algorithms for them.")
    private @Nullable String kind;

    @Option(names = "--latency", paramLabel = "TIME", description = "Of one hop. Default: 1us.")
    private @Nullable String latency;

    @Option(
            names = "--bandwidth",
            paramLabel = "RATE",
            description = "Of a link in each direction, as in 200mbit or 10GB/s. Default: 1GB/s.")
    private @Nullable String bandwidth;

    @Option(
            names = "--slow-router",
            paramLabel = "ROUTER=RATE",
            description =
                    "A host or switch whose outgoing channels each have a lower rate than --bandwidth, as in 5=50mbit. Repeat it for more.")
    private Map<String, String> slowRouters = new LinkedHashMap<>();

    @Option(
            names = "--memory-bandwidth",
            paramLabel = "RATE",
            description = "Between the CPUs of one router. Default: 10GB/s.")
    private @Nullable String memoryBandwidth;

    @Option(names = "--overhead", paramLabel = "TIME", description = "A sender's time for each message. Default: 0.")
    private @Nullable String overhead;

    @Option(
            names = "--receive-overhead",
            paramLabel = "TIME",
            description = "A receiver's time for each message. Default: 0.")
    private @Nullable String receiveOverhead;

    @Option(
            names = "--local-overhead",
            paramLabel = "TIME",
            description = "The most that either overhead is between the CPUs of one router.")
    private @Nullable String localOverhead;

    @Option(
            names = "--copy-bandwidth",
            paramLabel = "RATE",
            description = "At which a collective copies or combines data. Default: it takes no time.")
    private @Nullable String copyBandwidth;

    @Option(
            names = "--header",
            paramLabel = "SIZE",
            description = "What a message between routers carries besides its data. Default: 0.")
    private @Nullable String header;

    @Option(
            names = "--eager-limit",
            paramLabel = "SIZE",
            description = "The longest message with no handshake. Default: 256k.")
    private @Nullable String eagerLimit;

    @Option(
            names = "--ports",
            paramLabel = "1|all",
            description =
                    "With 1, a CPU sends and receives at one link's rate. Default: 1, unless a schedule needs all.")
    private @Nullable String ports;

    @Option(
            names = "--routing",
            paramLabel = "NAME",
            description = "dimension-order (default on a grid), balanced (elsewhere), up-down, or schedule: the"
                    + " file's own paths (default with --schedule).")
    private @Nullable String routing;

    @Option(
            names = "--mapping",
            paramLabel = "MAP",
            description =
                    "block, cyclic, random:SEED, or each rank's CPU, as in 0,2,8-11. Default: a trace's own if it fits, or else block.")
    private @Nullable String mapping;

    public boolean ownPaths(boolean byDefault) {
        return routing == null ? byDefault : word(routing).equals(OWN_PATHS);
    }

    public Routing routing(Topology topology) throws Refusal {
        if (routing == null || ownPaths(false)) {
            return Routing.usualFor(topology);
        }
        List<String> names = new ArrayList<>();
        for (Routing known : Routing.values()) {
            if (known.label().equals(word(routing))) {
                return known;
            }
            names.add(known.label());
        }
        names.add(OWN_PATHS);
        throw notAmong("--routing", routing, names);
    }

    public boolean allPorts(boolean byDefault) throws Refusal {
        if (ports != null && !List.of("1", "all").contains(word(ports))) {
            throw notAmong("--ports", ports, List.of("1", "all"));
        }
        return ports == null ? byDefault : word(ports).equals("all");
    }

    public boolean fixesRouting() {
        return routing != null;
    }

    public boolean fixesMapping() {
        return mapping != null;
    }

    public Network network(Topology topology, boolean allPorts) throws Refusal {
        return network(topology, routing(topology), allPorts, costs(null));
    }

    public Network network(Topology topology, Routing routes, boolean allPorts, Costs costs) throws Refusal {
        Map<Integer, Double> rates = new HashMap<>();
        for (Map.Entry<String, String> slow : slowRouters.entrySet()) {
            double rate = Quantity.bytesPerSecond("--slow-router", slow.getValue());
            if (rate > costs.bandwidth()) {
                throw Refusal.usage("--slow-router takes a rate up to --bandwidth, not " + slow.getValue());
            }
            rates.put(
                    Options.wholeNumber(
                            "the router of --slow-router", slow.getKey().strip(), 0, topology.routers() - 1),
                    rate);
        }
        return new Network(topology, routes, allPorts, costs).withSendingRates(rates);
    }

    /** The option's eager limit wins over the profile's. */
    public Costs costs(@Nullable String profilesEagerLimit) throws Refusal {
        Costs usual = usualCosts();
        String limit = eagerLimit == null ? profilesEagerLimit : eagerLimit;
        return new Costs(
                time("--latency", latency, usual.latency()),
                rate("--bandwidth", bandwidth, usual.bandwidth()),
                rate("--memory-bandwidth", memoryBandwidth, usual.memoryBandwidth()),
                time("--overhead", overhead, usual.overhead()),
                time("--receive-overhead", receiveOverhead, usual.receiveOverhead()),
                time("--local-overhead", localOverhead, usual.localOverhead()),
                rate("--copy-bandwidth", copyBandwidth, usual.copyBandwidth()),
                limit == null ? usual.eagerLimit() : Quantity.bytes("--eager-limit", limit),
                header == null ? usual.headerBytes() : Quantity.bytes("--header", header),
                usual.rdma());
    }

    private Costs usualCosts() throws Refusal {
        if (kind == null) {
            return PLAIN;
        }
        return switch (word(kind)) {
            case "infiniband" -> Costs.INFINIBAND;
            case "ethernet" -> Costs.ETHERNET;
            default -> throw notAmong("--network", kind, List.of("infiniband", "ethernet"));
        };
    }

    private static double time(String option, @Nullable String given, double usual) throws Refusal {
        return given == null ? usual : Quantity.seconds(option, given);
    }

    private static double rate(String option, @Nullable String given, double usual) throws Refusal {
        return given == null ? usual : Quantity.bytesPerSecond(option, given);
    }

    /** The option's mapping, or else the recorded one if it fits. */
    public Mapping mapping(Topology topology, Recording recording) throws Refusal {
        Mapping recorded = fixesMapping() ? null : recording.recordedMapping(topology);
        Mapping chosen = recorded == null ? mapping(topology, null, recording.ranks()) : recorded;
        if (chosen.ranks() != recording.ranks()) {
            throw Refusal.usage(
                    "--mapping lists " + chosen.ranks() + " CPUs, but the trace has " + recording.ranks() + " ranks");
        }
        return chosen;
    }

    /** If the ranks are not given, a list says how many there are; else there are the usual number. */
    public Mapping mapping(Topology topology, @Nullable Integer givenRanks, int usualRanks) throws Refusal {
        String name = mapping == null ? "block" : word(mapping);
        int ranks = givenRanks == null ? usualRanks : givenRanks;
        if (name.equals("block")) {
            return Mapping.block(topology, ranks);
        } else if (name.equals("cyclic")) {
            return Mapping.cyclic(topology, ranks);
        } else if (name.startsWith("random:")) {
            String seed = name.substring("random:".length());
            return Mapping.random(topology, ranks, Options.wholeNumber("a mapping's seed", seed, 0, Integer.MAX_VALUE));
        } else if (name.isEmpty() || !Character.isDigit(name.charAt(0))) {
            throw notAmong("--mapping", name, List.of("block", "cyclic", "random:SEED", "a list of CPUs"));
        }
        List<Integer> cpus = listed(name, topology.cpus());
        if (givenRanks != null && ranks != cpus.size()) {
            throw Refusal.usage("--mapping lists " + cpus.size() + " CPUs, but --ranks is " + ranks);
        }
        return new Mapping(cpus);
    }

    /** Stops early if the list is longer than any without repeats. */
    private static List<Integer> listed(String list, int cpuCount) throws Refusal {
        List<Integer> cpus = new ArrayList<>();
        for (String range : list.split(",", -1)) {
            String[] ends = range.split("-", 2);
            int first = Options.wholeNumber("a CPU in --mapping", ends[0].strip(), 0, cpuCount - 1);
            int last = Options.wholeNumber(
                    "a range's end in --mapping", ends[ends.length - 1].strip(), first, cpuCount - 1);
            for (int cpu = first; cpu <= last && cpus.size() <= cpuCount; cpu++) {
                cpus.add(cpu);
            }
        }
        return cpus;
    }

    public static String word(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    public static Refusal notAmong(String option, String text, List<String> names) {
        return Refusal.usage(option + " takes " + String.join(", ", names) + "; not \"" + text + "\"."
                + Suggestions.didYouMean(text, names));
    }
}
