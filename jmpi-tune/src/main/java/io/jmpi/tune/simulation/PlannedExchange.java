package io.jmpi.tune.simulation;

import io.jmpi.collectives.StandardPlannerProvider;
import io.jmpi.collectives.timetable.Timetable;
import io.jmpi.core.schedule.ExchangePlanner;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.settings.Settings;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The exchange in a schedule file. Its ranks run the schedules that real ones would. */
public final class PlannedExchange {
    private final Timetable timetable;

    public PlannedExchange(Path file) throws IOException {
        timetable = Timetable.read(file);
    }

    public int ranks() {
        return Math.max(timetable.cpus(), timetable.leastCpus());
    }

    public int steps() {
        return timetable.steps().size();
    }

    /** Whether some CPU sends, or receives, several messages in one step. */
    public boolean needsAllPorts() {
        for (List<Timetable.Move> step : timetable.steps()) {
            Set<Integer> senders = new HashSet<>();
            Set<Integer> receivers = new HashSet<>();
            for (Timetable.Move move : step) {
                if (!senders.add(move.from()) || !receivers.add(move.to())) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Runs the exchange on blocks of so many bytes.
     *
     * @param ownPaths whether messages take the file's paths, and not the network's routes
     * @param inStep whether a step starts only when every rank has finished the one before
     */
    public Prediction simulate(Network network, Mapping mapping, long bytes, boolean ownPaths, boolean inStep) {
        if (mapping.ranks() != ranks()) {
            throw new IllegalArgumentException(
                    timetable.file() + " is for " + ranks() + " ranks, not " + mapping.ranks());
        }
        if (ownPaths) {
            checkPaths(network.topology());
        }
        ExchangePlanner exchange = new StandardPlannerProvider()
                .planner(new Settings(Map.of(), Map.of()))
                .exchange(timetable.file(), ranks());
        List<ArrayDeque<List<Integer>>> paths = Stream.generate(() -> new ArrayDeque<List<Integer>>())
                .limit(ranks())
                .toList();
        for (List<Timetable.Move> step : timetable.steps()) {
            step.forEach(move -> paths.get(move.from()).add(ownPaths ? move.path() : List.of()));
        }
        List<Integer> members = IntStream.range(0, ranks()).boxed().toList();
        return Simulation.run(network, mapping, rank -> {
            Schedule schedule = timetable.pattern() == Timetable.Pattern.BROADCAST
                    ? exchange.bcast(rank, bytes)
                    : exchange.scatter(rank, bytes);
            return program(
                    new Action.Collective(Action.BLOCKING, 0, members, schedule, 1),
                    paths.get(rank),
                    inStep,
                    network.costs());
        });
    }

    /** A rank's sends are in the file's order, and each step ends with its one wait for all. */
    private static Iterator<Action> program(
            Action.Collective part, ArrayDeque<List<Integer>> paths, boolean inStep, Costs costs) {
        List<Action> program = new ArrayList<>();
        new ScheduleActions(part, 0, costs).forEachRemaining(action -> {
            program.add(action instanceof Action.Send send ? send.along(paths.removeFirst()) : action);
            if (inStep && action instanceof Action.WaitAll) {
                program.add(new Action.Align());
            }
        });
        return program.iterator();
    }

    private void checkPaths(Topology topology) {
        if (timetable.cpusPerRouter() != 0 && timetable.cpusPerRouter() != topology.cpusPerRouter()) {
            throw new IllegalArgumentException(
                    timetable.file() + " needs --cpus-per-router " + timetable.cpusPerRouter());
        }
        if (timetable.steps().stream()
                .flatMap(List::stream)
                .anyMatch(move -> move.path().isEmpty())) {
            throw new IllegalArgumentException(
                    timetable.file() + " has a transfer with no path; choose another routing");
        }
    }
}
