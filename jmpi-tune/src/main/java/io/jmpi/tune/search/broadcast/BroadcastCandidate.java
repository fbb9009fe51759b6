package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Candidate;
import io.jmpi.tune.search.Loads;
import io.jmpi.tune.search.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Weighted min-conflicts: a delivery that overfills a cell moves to its cheapest step, forwarder and path, and the cell gains
 * weight, so that the same conflict does not stay cheapest.
 */
public final class BroadcastCandidate implements Candidate {
    private static final int WORK_PER_REPAIR = 100_000;
    private static final int MOVES_PER_CELL_BEFORE_FADING = 10;
    private static final int PENALTY = Loads.BASE_WEIGHT / 8;

    final Folding folding;
    private final SplittableRandom random;
    private final Timetable table;
    private final SupplyFinder finder;
    /** The deliveries that the moving one supplies. */
    private final int[] dependants;

    private final int[] stepOrder;
    private int movesSinceFading;
    private int faults = Integer.MAX_VALUE;

    /** Takes over the transfers of the folding's origins as they are, and finds a place for each delivery that they lack. */
    BroadcastCandidate(Folding folding, List<List<Transfer>> inherited, SplittableRandom random) {
        this.random = random;
        this.folding = folding;
        Network network = folding.network;
        table = new Timetable(folding, inherited.size());
        finder = new SupplyFinder(table, network, random);
        dependants = new int[table.cpus];
        stepOrder = new int[table.steps];
        Arrays.setAll(stepOrder, step -> step);
        for (int step = 0; step < table.steps; step++) {
            for (Transfer transfer : inherited.get(step)) {
                int message = Collections.binarySearch(folding.origins, transfer.origin());
                if (message < 0) {
                    continue;
                }
                List<Integer> routers = transfer.path();
                int[] path = new int[routers.size() - 1];
                Arrays.setAll(path, hop -> network.topology.channel(routers.get(hop), routers.get(hop + 1)));
                table.place(table.delivery(message, transfer.to()), step, transfer.from(), path);
            }
        }
        List<Integer> lacking = new ArrayList<>();
        for (int delivery = 0; delivery < table.stepOf.length; delivery++) {
            if (table.forwarderOf[delivery] >= 0) {
                table.checkOrder(delivery);
            } else if (table.stepOf[delivery] == Timetable.NEVER
                    && Collections.binarySearch(folding.problem.receivers(), delivery % table.cpus) >= 0) {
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
        Loads loads = table.loads;
        faults = loads.excess();
        long end = finder.work + WORK_PER_REPAIR;
        while (faults > 0 && finder.work < end) {
            int cell = loads.anyOverfull(random);
            int delivery = table.culprit(cell, random);
            loads.penalizeIfOverfull(cell, PENALTY);
            table.lift(delivery);
            placeCheapest(delivery);
            faults = Math.min(faults, loads.excess());
            if (++movesSinceFading / MOVES_PER_CELL_BEFORE_FADING >= loads.cells()) {
                movesSinceFading = 0;
                loads.fade();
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
                cost += table.loads.price(table.orderCell(dependants[index])) * SupplyFinder.lateness(step, departure);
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
