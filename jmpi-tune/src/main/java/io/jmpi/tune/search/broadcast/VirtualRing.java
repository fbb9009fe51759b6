package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.Problem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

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

    private VirtualRing(Problem problem, List<Integer> walk) {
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
    static Optional<List<List<Transfer>>> schedule(Problem problem) {
        boolean oneSender = problem.senders().size() == 1;
        if (!oneSender && !problem.senders().equals(problem.receivers())) {
            return Optional.empty();
        }
        Topology topology = problem.topology();
        int first = problem.senders().getFirst();
        VirtualRing ring = new VirtualRing(problem, closedWalk(topology, topology.routerOf(first)));
        if (ring.stops.size() < problem.receivers().size() + (problem.receivers().contains(first) ? 0 : 1)) {
            return Optional.empty();
        }
        return Optional.of(oneSender ? ring.halving() : ring.rotation());
    }

    /** Hierholzer's circuit: over all channels if they balance at every router, else over those with a reverse. */
    private static List<Integer> closedWalk(Topology topology, int start) {
        boolean balanced = true;
        for (int router = 0; router < topology.routers(); router++) {
            balanced &= topology.leaving(router).length == topology.entering(router).length;
        }
        boolean[] spent = new boolean[topology.channels().size()];
        for (int number = 0; !balanced && number < spent.length; number++) {
            Topology.Channel channel = topology.channels().get(number);
            spent[number] = topology.channel(channel.to(), channel.from()) < 0;
        }
        boolean[] seen = new boolean[topology.routers()];
        Deque<Integer> trail = new ArrayDeque<>(List.of(start));
        List<Integer> backwards = new ArrayList<>();
        while (!trail.isEmpty()) {
            int router = trail.getFirst();
            seen[router] = true;
            int next = -1;
            for (int number : topology.leaving(router)) {
                // New routers first: neighbours on the ring are then mostly neighbours in the network.
                if (!spent[number] && (next < 0 || seen[topology.channels().get(next).to()])) {
                    next = number;
                }
            }
            if (next < 0) {
                backwards.add(trail.pop());
            } else {
                spent[next] = true;
                trail.push(topology.channels().get(next).to());
            }
        }
        return backwards.reversed();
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

    private int cpu(int stop) {
        return stops.get(Math.floorMod(stop, stops.size())).cpu();
    }

    /** The walk between two stops without its loops. The stop after the last is the walk's end. */
    private List<Integer> path(int from, int to) {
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
