package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Broadcasts along a closed walk that uses no channel twice, so that transfers over separate stretches never meet. Every
 * connected network of two-way links has one, with or without a Hamiltonian cycle, and so has a directed one with as many
 * channels into each router as out of it. With one port the schedules are optimal: n - 1 steps among n CPUs, and
 * ceil(log2 n) from one of them.
 */
final class VirtualRing {
    /** A CPU, and the place in the walk where its router first appears. */
    private record Stop(int cpu, int place) {}

    private final List<Integer> walk;
    private final List<Stop> stops = new ArrayList<>();

    private VirtualRing(ScheduleProblem problem, List<Integer> walk) {
        this.walk = walk;
        Topology topology = problem.topology();
        boolean[] waiting = new boolean[topology.cpus()];
        problem.receivers().forEach(cpu -> waiting[cpu] = true);
        int first = problem.senders().getFirst();
        waiting[first] = false;
        stops.add(new Stop(first, 0));
        for (int place = 0; place < walk.size(); place++) {
            int lowest = walk.get(place) * topology.cpusPerRouter();
            for (int cpu = lowest; cpu < Math.min(lowest + topology.cpusPerRouter(), waiting.length); cpu++) {
                if (waiting[cpu]) {
                    waiting[cpu] = false;
                    stops.add(new Stop(cpu, place));
                }
            }
        }
    }

    /** Empty unless there is one sender or the senders are the receivers, and a walk reaches them all. */
    static Optional<List<List<Transfer>>> schedule(ScheduleProblem problem) {
        boolean oneSender = problem.senders().size() == 1;
        if (!oneSender && !problem.senders().equals(problem.receivers())) {
            return Optional.empty();
        }
        Topology topology = problem.topology();
        int first = problem.senders().getFirst();
        VirtualRing ring = new VirtualRing(problem, ClosedWalk.from(topology.routerOf(first), topology));
        if (ring.stops.size()
                < problem.receivers().size() + (problem.receivers().contains(first) ? 0 : 1)) {
            return Optional.empty();
        }
        if (!oneSender) {
            return Optional.of(ring.rotation());
        }
        return Optional.of(problem.allPorts() && ring.runsBothWays(topology) ? ring.thirds() : ring.halving());
    }

    /** Each CPU passes on what it received in the step before. */
    private List<List<Transfer>> rotation() {
        int size = stops.size();
        List<List<Integer>> paths = new ArrayList<>();
        for (int stop = 0; stop < size; stop++) {
            paths.add(path(stop, stop + 1));
        }
        List<List<Transfer>> steps = new ArrayList<>();
        for (int age = 0; age < size - 1; age++) {
            List<Transfer> step = new ArrayList<>();
            for (int stop = 0; stop < size; stop++) {
                step.add(new Transfer(cpu(stop - age), cpu(stop), cpu(stop + 1), paths.get(stop)));
            }
            steps.add(step);
        }
        return steps;
    }

    /** Each informed CPU hands over the far half of its stretch. */
    private List<List<Transfer>> halving() {
        List<List<Transfer>> steps = new ArrayList<>();
        for (int stride = Integer.highestOneBit(stops.size() - 1); stride > 0; stride /= 2) {
            List<Transfer> step = new ArrayList<>();
            for (int stop = 0; stop + stride < stops.size(); stop += 2 * stride) {
                step.add(new Transfer(cpu(0), cpu(stop), cpu(stop + stride), path(stop, stop + stride)));
            }
            steps.add(step);
        }
        return steps;
    }

    /** Whether the walk backwards exists and shares no channel with the walk forwards. */
    private boolean runsBothWays(Topology topology) {
        Set<Integer> channels = new HashSet<>();
        for (int place = 1; place < walk.size(); place++) {
            channels.add(topology.channel(walk.get(place - 1), walk.get(place)));
            channels.add(topology.channel(walk.get(place), walk.get(place - 1)));
        }
        return walk.size() > 1 && !channels.contains(-1) && channels.size() == 2 * (walk.size() - 1);
    }

    /** Each informed CPU hands over the outer thirds of its stretch, in whose middle it sits. */
    private List<List<Transfer>> thirds() {
        List<List<Transfer>> steps = new ArrayList<>();
        for (int informed = 1; informed < stops.size(); informed *= 3) {
            steps.add(new ArrayList<>());
        }
        trisect(-(stops.size() - 1) / 2, 0, stops.size() / 2, steps);
        return steps;
    }

    /** Stops before the origin are negative. */
    private void trisect(int first, int holder, int last, List<List<Transfer>> steps) {
        if (steps.isEmpty()) {
            return;
        }
        int kept = Math.powExact(3, steps.size() - 1) / 2;
        List<List<Transfer>> later = steps.subList(1, steps.size());
        if (holder - kept > first) {
            int middle = Math.floorDiv(first + holder - kept - 1, 2);
            steps.getFirst()
                    .add(new Transfer(
                            cpu(0),
                            cpu(holder),
                            cpu(middle),
                            path(middle, holder).reversed()));
            trisect(first, middle, holder - kept - 1, later);
        }
        if (holder + kept < last) {
            int middle = Math.floorDiv(holder + kept + 1 + last, 2);
            steps.getFirst().add(new Transfer(cpu(0), cpu(holder), cpu(middle), path(holder, middle)));
            trisect(holder + kept + 1, middle, last, later);
        }
        trisect(Math.max(first, holder - kept), holder, Math.min(last, holder + kept), later);
    }

    private int cpu(int stop) {
        return stops.get(Math.floorMod(stop, stops.size())).cpu();
    }

    /** The walk between two stops without its loops. The stop after the last is the walk's end. */
    private List<Integer> path(int from, int to) {
        if (from < 0) {
            return path(from + stops.size(), to + stops.size());
        }
        int end = to < stops.size() ? stops.get(to).place() : walk.size() - 1;
        List<Integer> path = new ArrayList<>();
        for (Integer router : walk.subList(stops.get(from).place(), end + 1)) {
            int earlier = path.indexOf(router);
            if (earlier >= 0) {
                path.subList(earlier, path.size()).clear();
            }
            path.add(router);
        }
        return List.copyOf(path);
    }
}
