package io.jmpi.tune.simulation;

import io.jmpi.collectives.timetable.Timetable;
import io.jmpi.core.schedule.Step;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The exchange in a schedule file. In each step a rank posts its receives, sends synchronously and waits for all. */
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
     * @param ownPaths whether messages take the file's paths, and not the network's routes
     * @param inStep whether a step starts only when every rank has finished the one before
     */
    public Result simulate(Network network, Mapping mapping, long bytes, boolean ownPaths, boolean inStep) {
        if (mapping.ranks() < ranks()) {
            throw new IllegalArgumentException(
                    timetable.file() + " is for " + ranks() + " ranks, not " + mapping.ranks());
        }
        if (ownPaths) {
            checkPaths(network.topology());
        }
        List<List<Action>> programs = new ArrayList<>();
        mapping.cpus().forEach(_ -> programs.add(new ArrayList<>()));
        List<Action> endOfStep =
                inStep ? List.of(new Action.WaitAll(), new Action.Align()) : List.of(new Action.WaitAll());
        for (List<Timetable.Move> step : timetable.steps()) {
            for (Timetable.Move move : step) {
                List<Action> program = programs.get(move.to());
                program.add(new Action.Receive(program.size(), 0, move.from(), 0));
            }
            for (Timetable.Move move : step) {
                List<Action> program = programs.get(move.from());
                List<Integer> path = ownPaths ? move.path() : List.of();
                program.add(new Action.Send(program.size(), 0, move.to(), 0, bytes, Step.Protocol.SYNCHRONOUS, path));
            }
            programs.forEach(program -> program.addAll(endOfStep));
        }
        return Simulation.run(network, mapping, rank -> programs.get(rank).iterator());
    }

    private void checkPaths(Topology topology) {
        if (timetable.cpusPerRouter() != 0 && timetable.cpusPerRouter() != topology.cpusPerRouter()) {
            throw new IllegalArgumentException(timetable.file() + " needs --cpus-per-router " + timetable.cpusPerRouter());
        }
        if (timetable.steps().stream().flatMap(List::stream).anyMatch(move -> move.path().isEmpty())) {
            throw new IllegalArgumentException(timetable.file() + " has a transfer with no path; choose another routing");
        }
    }
}
