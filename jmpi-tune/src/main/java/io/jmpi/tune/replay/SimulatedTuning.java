package io.jmpi.tune.replay;

import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import io.jmpi.profile.Profile;
import io.jmpi.profile.ProfileWriter;
import io.jmpi.tune.ensemble.Configuration;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.ensemble.Space;
import io.jmpi.tune.placement.NetworkPlacement;
import io.jmpi.tune.placement.Slots;
import io.jmpi.tune.session.CollectiveParameters;
import io.jmpi.tune.session.Objective;
import io.jmpi.tune.session.Outcome;
import io.jmpi.tune.session.TuningProblem;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.Routing;
import io.jmpi.tune.topology.Topology;
import io.jmpi.tune.trace.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The search over a recording's replays. With several topologies, each has a mapping and a routing of its own, whose
 * names end in its number.
 */
public final class SimulatedTuning implements Objective {
    public static final String EAGER_LIMIT = "jmpi.fabric.eager-limit";

    private static final String TOPOLOGY = "topology";
    private static final String ROUTING = "routing";

    /** The simulator charges nothing for buffering, so it would always choose the largest that it is offered. */
    private static final long MOST_EAGER = 4 << 20;

    private static final long LEAST_EAGER = 16 << 10;
    private static final Settings NONE = new Settings(Map.of(), Map.of());

    /** A topology under each routing that may be chosen, the default first. */
    public record Candidate(Map<Routing, Network> networks, Mapping mapping) {
        Map.Entry<Routing, Network> usual() {
            return networks.entrySet().iterator().next();
        }

        Topology topology() {
            return usual().getValue().topology();
        }
    }

    private final Recording recording;
    private final List<Candidate> candidates;
    private final List<String> names;
    private final double computeScale;
    private final Space space;

    /** The first candidate is the default. */
    public SimulatedTuning(Recording recording, Summary summary, List<Candidate> candidates, double computeScale) {
        this.recording = recording;
        this.candidates = List.copyOf(candidates);
        this.computeScale = computeScale;
        names = candidates.stream().map(each -> each.topology().name()).toList();
        List<Parameter> parameters = new ArrayList<>();
        if (names.size() > 1) {
            parameters.add(Parameter.choice(TOPOLOGY, names, names.getFirst()));
        }
        for (int number = 0; number < names.size(); number++) {
            for (Parameter own : parametersOf(number)) {
                parameters.add(names.size() > 1 ? own.onlyWhen(TOPOLOGY, names.get(number)) : own);
            }
        }
        parameters.addAll(CollectiveParameters.of(summary, Set.of()));
        if (summary.messageSizes().stream().anyMatch(size -> size.sizeClass() > LEAST_EAGER)
                || summary.collectives().stream().anyMatch(use -> use.sizeClass() * use.commSize() > LEAST_EAGER)) {
            long usual = candidates.getFirst().usual().getValue().costs().eagerLimit();
            parameters.add(Parameter.doubling(EAGER_LIMIT, LEAST_EAGER, MOST_EAGER, usual));
        }
        space = new Space(parameters);
    }

    private List<Parameter> parametersOf(int number) {
        Candidate candidate = candidates.get(number);
        Topology topology = candidate.topology();
        List<Parameter> own = new ArrayList<>();
        List<String> routings =
                candidate.networks().keySet().stream().map(Routing::label).toList();
        if (routings.size() > 1) {
            own.add(Parameter.choice(name(ROUTING, number), routings, routings.getFirst()));
        }
        if (topology.hostRouters() > 1 && recording.ranks() > 1) {
            int[] cpusOfRouters = new int[topology.hostRouters()];
            Arrays.fill(cpusOfRouters, topology.cpusPerRouter());
            Set<Integer> order = new LinkedHashSet<>(candidate.mapping().cpus());
            IntStream.range(0, topology.cpus()).forEach(order::add);
            own.add(Parameter.permutation(
                    name(Profile.MAPPING, number),
                    order.stream().mapToInt(Integer::intValue).toArray(),
                    new Slots(cpusOfRouters, recording.ranks())::canonicalWithinHosts));
        }
        return own;
    }

    private String name(String parameter, int number) {
        return names.size() > 1 ? parameter + "." + (number + 1) : parameter;
    }

    /** Its seeds are each topology as it is, and with the mapping that has the fewest bytes times hops. */
    public TuningProblem problem() {
        Set<Configuration> seeds = new LinkedHashSet<>();
        for (int number = 0; number < names.size(); number++) {
            Candidate candidate = candidates.get(number);
            Configuration plain = space.complete(
                    new Configuration(names.size() > 1 ? Map.of(TOPOLOGY, names.get(number)) : Map.of()));
            seeds.add(plain);
            String mapping = name(Profile.MAPPING, number);
            if (plain.has(mapping)) {
                long[][] traffic = recording.traffic(
                        candidate.mapping().hosts(candidate.usual().getValue()), NONE);
                seeds.add(space.complete(plain.with(mapping, NetworkPlacement.of(traffic, candidate.topology()))));
            }
        }
        seeds.remove(space.defaults());
        return new TuningProblem(space, List.copyOf(seeds), this);
    }

    @Override
    public boolean isNoisy() {
        return false;
    }

    @Override
    public Outcome measure(Configuration configuration, double limitSeconds) {
        int number = numberOf(configuration);
        Network network =
                Objects.requireNonNull(candidates.get(number).networks().get(routing(configuration)));
        if (configuration.has(EAGER_LIMIT)) {
            network = network.with(network.costs().withEagerLimit(Long.parseLong(configuration.get(EAGER_LIMIT))));
        }
        try {
            Settings settings = Profile.of(settingsOf(configuration.values())).below(NONE);
            return recording
                    .replayUntil(limitSeconds, network, mapping(configuration), settings, computeScale)
                    .map(result -> Outcome.finished(result.seconds()))
                    .orElse(Outcome.cutShort(limitSeconds));
        } catch (IllegalArgumentException | MpiException e) {
            return Outcome.crashed(0, String.valueOf(e.getMessage()));
        }
    }

    /** The profile's lines for these differences from the defaults. A router is a host. */
    public Map<String, String> entries(Map<String, String> changes) {
        Configuration configuration = space.complete(new Configuration(changes));
        int number = numberOf(configuration);
        Map<String, String> entries = new LinkedHashMap<>();
        entries.put(Profile.RANKS, Integer.toString(recording.ranks()));
        String mapping = name(Profile.MAPPING, number);
        if (changes.containsKey(mapping)) {
            entries.put(
                    Profile.HOSTS,
                    Integer.toString(candidates.get(number).topology().hostRouters()));
            entries.put(Profile.MAPPING, shown(mapping, configuration.get(mapping)));
        }
        entries.putAll(settingsOf(changes));
        return entries;
    }

    /** A mapping as each rank's router, and any other value as it is. */
    public String shown(String name, String value) {
        for (int number = 0; number < names.size(); number++) {
            if (name.equals(name(Profile.MAPPING, number))) {
                return ProfileWriter.mapping(
                        Arrays.stream(new Configuration(Map.of(name, value)).order(name), 0, recording.ranks())
                                .map(candidates.get(number).topology()::routerOf)
                                .toArray());
            }
        }
        return value;
    }

    /** What no profile can set, as options of {@code jmpi simulate}. */
    public String network(Map<String, String> changes) {
        Configuration configuration = space.complete(new Configuration(changes));
        return "--topology " + names.get(numberOf(configuration)) + " --routing "
                + routing(configuration).label();
    }

    private int numberOf(Configuration configuration) {
        return configuration.has(TOPOLOGY) ? names.indexOf(configuration.get(TOPOLOGY)) : 0;
    }

    private Routing routing(Configuration configuration) {
        int number = numberOf(configuration);
        String label = configuration.values().get(name(ROUTING, number));
        return Arrays.stream(Routing.values())
                .filter(routing -> routing.label().equals(label))
                .findFirst()
                .orElse(candidates.get(number).usual().getKey());
    }

    private Mapping mapping(Configuration configuration) {
        int number = numberOf(configuration);
        String name = name(Profile.MAPPING, number);
        return configuration.has(name)
                ? new Mapping(Arrays.stream(configuration.order(name), 0, recording.ranks())
                        .boxed()
                        .toList())
                : candidates.get(number).mapping();
    }

    private static Map<String, String> settingsOf(Map<String, String> values) {
        Map<String, String> settings = new LinkedHashMap<>(values);
        settings.keySet().removeIf(name -> !name.startsWith("jmpi."));
        return settings;
    }
}
