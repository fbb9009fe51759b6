package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.Problem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Candidate;
import io.jmpi.tune.search.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Weighted min-conflicts: a delivery that breaks a rule moves to its cheapest step, forwarder and path, and the rule gains
 * weight, so that the same conflict does not stay cheapest.
 */
public final class BroadcastCandidate implements Candidate {
    private static final int WORK_PER_REPAIR = 100_000;
    private static final int MOVES_PER_RULE_BEFORE_RELAXING = 10;

    private final SplittableRandom random;
    private final Timetable table;
    private final SupplyFinder finder;
    /** The deliveries that the moving one supplies. */
    private final int[] dependants;

    private final int[] stepOrder;
    private int movesSinceRelaxing;
    private int faults = Integer.MAX_VALUE;

    /** Takes over the given transfers as they are, and finds a place for each delivery that they lack. */
    BroadcastCandidate(Problem problem, Network network, List<List<Transfer>> inherited, SplittableRandom random) {
        this.random = random;
        table = new Timetable(problem, network, inherited.size());
        finder = new SupplyFinder(table, network, random);
        dependants = new int[table.cpus];
        stepOrder = new int[table.steps];
        Arrays.setAll(stepOrder, step -> step);
        for (int step = 0; step < table.steps; step++) {
            for (Transfer transfer : inherited.get(step)) {
                List<Integer> routers = transfer.path();
                int[] path = new int[routers.size() - 1];
                Arrays.setAll(path, hop -> network.topology.channel(routers.get(hop), routers.get(hop + 1)));
                int message = Collections.binarySearch(problem.senders(), transfer.origin());
                table.place(table.delivery(message, transfer.to()), step, transfer.from(), path);
            }
        }
        List<Integer> lacking = new ArrayList<>();
        for (int delivery = 0; delivery < table.stepOf.length; delivery++) {
            if (table.forwarderOf[delivery] >= 0) {
                table.checkOrder(delivery);
            } else if (table.stepOf[delivery] == Timetable.NEVER
                    && Collections.binarySearch(problem.receivers(), delivery % table.cpus) >= 0) {
                lacking.add(delivery);
            }
        }
        Collections.shuffle(lacking, random);
        lacking.forEach(this::placeCheapest);
    }

    @Override
    public int steps() {
        return table.steps;
    }

    @Override
    public void repair() {
        Rules rules = table.rules;
        faults = rules.brokenCount();
        long end = finder.work + WORK_PER_REPAIR;
        while (faults > 0 && finder.work < end) {
            int rule = rules.anyBroken(random);
            int delivery = table.culprit(rule, random);
            rules.stress(rule);
            table.lift(delivery);
            placeCheapest(delivery);
            faults = Math.min(faults, rules.brokenCount());
            if (++movesSinceRelaxing >= (long) rules.count() * MOVES_PER_RULE_BEFORE_RELAXING) {
                movesSinceRelaxing = 0;
                rules.relax();
            }
        }
    }

    private void placeCheapest(int delivery) {
        int receiver = delivery % table.cpus;
        int count = 0;
        for (int other = delivery - receiver; other < delivery - receiver + table.cpus; other++) {
            if (table.forwarderOf[other] == receiver) {
                dependants[count++] = other;
            }
        }
        finder.work += 1 + table.cpus / 32;
        finder.begin();
        // Steps are tried in random order, since the first of equal offers wins.
        for (int left = table.steps; left > 0; left--) {
            int pick = random.nextInt(left);
            int step = stepOrder[pick];
            stepOrder[pick] = stepOrder[left - 1];
            stepOrder[left - 1] = step;
            finder.consider(delivery, step, costOfDelay(count, step));
        }
        table.place(delivery, finder.step, finder.forwarder, finder.path);
        table.checkOrder(delivery);
        for (int index = 0; index < count; index++) {
            table.checkOrder(dependants[index]);
        }
    }

    /** The weight of the dependants that would leave before a message that arrives in this step. */
    private int costOfDelay(int count, int step) {
        int cost = 0;
        for (int index = 0; index < count; index++) {
            int departure = table.stepOf[dependants[index]];
            if (step >= departure) {
                cost += table.rules.weight(table.orderRule(dependants[index])) * SupplyFinder.lateness(step, departure);
            }
        }
        return cost;
    }

    @Override
    public int faults() {
        return faults;
    }

    @Override
    public List<List<Transfer>> schedule() {
        return table.transfers();
    }
}
