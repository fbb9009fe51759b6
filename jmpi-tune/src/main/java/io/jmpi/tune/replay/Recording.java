package io.jmpi.tune.replay;

import io.jmpi.collectives.StandardPlannerProvider;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;
import io.jmpi.core.settings.Settings;
import io.jmpi.tune.simulation.Action;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.Prediction;
import io.jmpi.tune.simulation.Simulation;
import io.jmpi.tune.topology.Topology;
import io.jmpi.tune.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A trace in memory, ready for any number of replays, at once too. Immutable. */
public final class Recording {
    private static final long MOST_EVENTS = 2_000_000;

    /** The part of the ranks' time above which calls that keep their recorded time are worth a word. */
    private static final double NOTABLE = 0.05;

    private final Trace trace;
    private final List<List<Line>> scripts = new ArrayList<>();
    private final List<RecordedCall> calls = new ArrayList<>();
    private final List<String> warnings;
    private final double seconds;

    public Recording(Trace trace) throws IOException {
        this.trace = trace;
        long events = trace.ranks().stream().mapToLong(Trace.Rank::events).sum();
        if (events > MOST_EVENTS) {
            throw new IllegalArgumentException("the trace has " + events + " events, and a replay takes at most "
                    + MOST_EVENTS + "; trace a shorter run");
        }
        Meetings meetings = new Meetings();
        Map<RecordedCall, Integer> numbers = new LinkedHashMap<>();
        List<Draft> drafts = new ArrayList<>();
        for (int rank = 0; rank < ranks(); rank++) {
            drafts.add(new Draft(
                    trace,
                    rank,
                    trace.load(rank),
                    meetings,
                    call -> numbers.computeIfAbsent(call, _ -> numbers.size())));
        }
        calls.addAll(numbers.keySet());
        drafts.forEach(draft -> draft.delays.settle());
        Cut cut = new Cut(trace, drafts);
        long until = 0;
        for (int rank = 0; rank < ranks(); rank++) {
            scripts.add(cut.script(rank));
            until = Math.max(until, cut.until(rank));
        }
        seconds = until * 1e-9;
        warnings = warnings(cut, drafts.stream().mapToLong(Draft::unmodelled).sum() * 1e-9 / ranks());
    }

    private List<String> warnings(Cut cut, double unmodelledSeconds) {
        List<String> all = new ArrayList<>(trace.warnings());
        if (trace.ranks().stream().anyMatch(rank -> rank.ending() != Trace.Ending.COMPLETE)) {
            all.add("the trace is cut off, so each rank is replayed up to its first wait for a call that is missing");
        } else if (cut.unanswered() > 0) {
            all.add("operations with no counterpart in the trace, for which no rank waits: " + cut.unanswered());
        }
        if (unmodelledSeconds > NOTABLE * seconds) {
            all.add(String.format(
                    Locale.ROOT,
                    "a rank spent %.3f s on average in calls that are not simulated and count as computation",
                    unmodelledSeconds));
        }
        return List.copyOf(all);
    }

    public int ranks() {
        return trace.ranks().size();
    }

    /** What the real job took for the part that is replayed. */
    public double seconds() {
        return seconds;
    }

    /** Sentences for the user about what a replay leaves out. */
    public List<String> warnings() {
        return warnings;
    }

    /** Each recorded host on a router of its own, in the order of their lowest ranks; null if they do not fit. */
    public @Nullable Mapping recordedMapping(Topology topology) {
        Map<String, Integer> routers = new HashMap<>();
        List<Integer> ofRanks = trace.ranks().stream()
                .map(rank -> routers.computeIfAbsent(rank.host(), _ -> routers.size()))
                .toList();
        int[] loads = new int[routers.size()];
        ofRanks.forEach(router -> loads[router]++);
        boolean fits = loads.length <= topology.hostRouters()
                && Arrays.stream(loads).allMatch(load -> load <= topology.cpusPerRouter());
        return fits ? Mapping.onRouters(topology, ofRanks) : null;
    }

    /** The bytes from each rank to each, those of collectives included. */
    long[][] traffic(Hosts hosts, Settings settings) {
        Plans plans = new Plans(settings, hosts);
        long[][] bytes = new long[ranks()][ranks()];
        for (int rank = 0; rank < ranks(); rank++) {
            for (Line line : scripts.get(rank)) {
                if (line instanceof Line.Fixed(Action.Send send)) {
                    bytes[rank][send.peer()] += send.bytes();
                } else if (line instanceof Line.Planned planned) {
                    Action.Collective part = plans.start(planned);
                    for (Step step : part.schedule().steps()) {
                        if (step instanceof Step.Send send) {
                            bytes[rank][part.members().get(send.peer())] +=
                                    send.from().count() * part.elementBytes();
                        }
                    }
                }
            }
        }
        return bytes;
    }

    /**
     * Runs the ranks' scripts, with their collectives planned under these settings.
     *
     * @param computeScale multiplies the time between calls, and the hosts' delays within them
     * @throws IllegalArgumentException as {@link Simulation#run} does
     */
    public Prediction replay(Network network, Mapping mapping, Settings settings, double computeScale) {
        return replayUntil(Double.POSITIVE_INFINITY, network, mapping, settings, computeScale)
                .orElseThrow();
    }

    /** Empty if it takes longer than the limit. */
    Optional<Prediction> replayUntil(
            double limitSeconds, Network network, Mapping mapping, Settings settings, double computeScale) {
        if (mapping.ranks() != ranks()) {
            throw new IllegalArgumentException("the trace has " + ranks() + " ranks, not " + mapping.ranks());
        }
        Plans plans = new Plans(settings, mapping.hosts(network));
        return Simulation.runUntil(limitSeconds, network, mapping, rank -> new Iterator<>() {
            private final Iterator<Line> lines = scripts.get(rank).iterator();

            @Override
            public boolean hasNext() {
                return lines.hasNext();
            }

            @Override
            public Action next() {
                return switch (lines.next()) {
                    case Line.Fixed(Action.Compute compute) -> new Action.Compute(compute.seconds() * computeScale);
                    case Line.Fixed(Action action) -> action;
                    case Line.Planned planned -> plans.start(planned);
                };
            }
        });
    }

    /** A crowded job stays so unless the replay spreads it out, with fewer ranks on its fullest host. */
    private boolean isCrowded(Hosts hosts) {
        Map<String, Long> recorded =
                trace.ranks().stream().collect(Collectors.groupingBy(Trace.Rank::host, Collectors.counting()));
        long fullest = Collections.max(recorded.values());
        return trace.crowded()
                && IntStream.range(0, hosts.count()).anyMatch(host -> hosts.ranksOn(host).length >= fullest);
    }

    /** The schedules of one replay. */
    private final class Plans {
        /** Bounds the memory where few calls repeat. */
        private static final long MOST_STEPS_KEPT = 2_000_000;

        private final Planner planner;
        private final Hosts world;
        private final Map<Integer, Hosts> layouts = new HashMap<>();
        private final @Nullable Schedule[] schedules = new Schedule[calls.size()];
        private long steps;

        Plans(Settings settings, Hosts world) {
            planner = new StandardPlannerProvider().planner(settings);
            planner.checkJob(ranks());
            this.world =
                    new Hosts(IntStream.range(0, ranks()).map(world::hostOf).toArray(), isCrowded(world), world.rdma());
        }

        Action.Collective start(Line.Planned line) {
            RecordedCall call = calls.get(line.call());
            List<Integer> members = trace.communicators().get(call.comm()).members();
            Schedule schedule = schedules[line.call()];
            if (schedule == null) {
                Hosts hosts = layouts.computeIfAbsent(
                        call.comm(),
                        _ -> world.select(
                                members.stream().mapToInt(Integer::intValue).toArray()));
                boolean numberedAsTheJob =
                        members.equals(trace.communicators().getFirst().members());
                schedule = (numberedAsTheJob ? planner : planner.withoutFiles()).plan(call.on(hosts));
                steps += schedule.steps().size();
                schedules[line.call()] = steps <= MOST_STEPS_KEPT ? schedule : null;
            }
            return new Action.Collective(line.request(), call.comm(), members, schedule, call.elementBytes());
        }
    }
}
