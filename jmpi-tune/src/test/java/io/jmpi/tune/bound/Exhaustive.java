package io.jmpi.tune.bound;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The length of a shortest schedule of a tiny problem, from every step that the model allows. */
final class Exhaustive {
    private record Delivery(int origin, int to) {}

    private final ScheduleProblem problem;
    private final Topology topology;
    private final List<Delivery> deliveries = new ArrayList<>();
    private final int[] sending;
    private final int[] receiving;

    /** Sets of deliveries, as bit masks, that the steps so far can make. */
    private final BitSet reached = new BitSet();

    Exhaustive(ScheduleProblem problem) {
        this.problem = problem;
        topology = problem.topology();
        sending = new int[topology.cpus()];
        receiving = new int[topology.cpus()];
        for (int origin : problem.senders()) {
            problem.receivers().stream()
                    .filter(to -> to != origin)
                    .forEach(to -> deliveries.add(new Delivery(origin, to)));
        }
    }

    int deliveries() {
        return deliveries.size();
    }

    int fewestSteps() {
        reached.set(0);
        int steps = 0;
        for (; !finished(); steps++) {
            // To have delivered more never hurts, so a set within another need not go on.
            int[] largest = reached.stream()
                    .filter(done -> reached.stream().noneMatch(other -> other != done && (other & done) == done))
                    .toArray();
            for (int done : largest) {
                fillStep(done, 0, 0, 0);
            }
        }
        return steps;
    }

    private boolean finished() {
        return reached.get((1 << deliveries.size()) - 1);
    }

    private void fillStep(int done, int index, int added, long usedChannels) {
        if (finished()) {
            return;
        }
        if (index == deliveries.size()) {
            reached.set(done | added);
            return;
        }
        fillStep(done, index + 1, added, usedChannels);
        Delivery delivery = deliveries.get(index);
        int to = delivery.to();
        if ((done >> index & 1) == 1 || receiving[to] == problem.ports(to)) {
            return;
        }
        receiving[to]++;
        for (int from = 0; from < topology.cpus(); from++) {
            if (mayPass(delivery.origin(), from, done) && sending[from] < problem.ports(from)) {
                sending[from]++;
                for (long path : paths(topology.routerOf(from), topology.routerOf(to), 0, usedChannels)) {
                    fillStep(done, index + 1, added | 1 << index, path);
                }
                sending[from]--;
            }
        }
        receiving[to]--;
    }

    private boolean mayPass(int origin, int from, int done) {
        int index = deliveries.indexOf(new Delivery(origin, from));
        return from == origin
                || (problem.pattern() == ScheduleProblem.Pattern.BROADCAST && index >= 0 && (done >> index & 1) == 1);
    }

    /** The channels in use after each simple path over free ones. */
    private List<Long> paths(int at, int target, int visited, long used) {
        if (at == target) {
            return List.of(used);
        }
        List<Long> paths = new ArrayList<>();
        for (int channel : topology.leaving(at)) {
            int next = topology.channels().get(channel).to();
            if ((used >> channel & 1) == 0 && (visited >> next & 1) == 0) {
                paths.addAll(paths(next, target, visited | 1 << at, used | 1L << channel));
            }
        }
        return paths;
    }
}
