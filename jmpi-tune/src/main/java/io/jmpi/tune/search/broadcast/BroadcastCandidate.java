package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Candidate;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.search.Loads;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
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
    private final Occupancy table;
    private final SupplyFinder finder;
    /** The deliveries that the moving one supplies. */
    private final int[] dependants;

    /** The deliveries without a place; those nearest to their origins come last and are placed first. */
    private final List<Integer> lacking = new ArrayList<>();

    private final boolean fromNothing;
    private final int[] stepOrder;
    private int movesSinceFading;
    private int faults = Integer.MAX_VALUE;

    /** Takes over the transfers of the folding's origins as they are; the repair places those that are missing. */
    BroadcastCandidate(Folding folding, List<List<Transfer>> inherited, SplittableRandom random) {
        this.random = random;
        this.folding = folding;
        FlatTopology network = folding.network;
        table = new Occupancy(folding, inherited.size());
        finder = new SupplyFinder(table, folding, random);
        fromNothing = inherited.stream().allMatch(List::isEmpty);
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
        for (int delivery = 0; delivery < table.stepOf.length; delivery++) {
            if (table.forwarderOf[delivery] >= 0) {
                table.checkOrder(delivery);
            } else if (table.stepOf[delivery] == Occupancy.NEVER
                    && Collections.binarySearch(folding.problem.receivers(), delivery % table.cpus) >= 0) {
                lacking.add(delivery);
            }
        }
        Collections.shuffle(lacking, random);
        lacking.sort(Comparator.comparingInt(delivery -> -hopsFromOrigin(delivery)));
    }

    private int hopsFromOrigin(int delivery) {
        Topology topology = folding.network.topology;
        int origin = folding.origins.get(delivery / table.cpus);
        return folding.network.hopsTo[topology.routerOf(delivery % table.cpus)][topology.routerOf(origin)];
    }

    @Override
    public int steps() {
        return table.steps;
    }

    @Override
    public void repair() {
        Loads loads = table.loads;
        long end = finder.work + WORK_PER_REPAIR;
        while (!lacking.isEmpty() && finder.work < end) {
            placeCheapest(lacking.removeLast(), fromNothing);
        }
        faults = loads.excess() + lacking.size();
        while (faults > 0 && finder.work < end) {
            int cell = loads.anyOverfull(random);
            int delivery = table.culprit(cell, random);
            loads.penalizeIfOverfull(cell, PENALTY);
            table.lift(delivery);
            placeCheapest(delivery, false);
            faults = Math.min(faults, loads.excess());
            if (++movesSinceFading / MOVES_PER_CELL_BEFORE_FADING >= loads.cells()) {
                movesSinceFading = 0;
                loads.fade();
            }
        }
    }

    /** Of equal offers, a growing tree takes the earliest, which leaves time to forward, and a repair a random one. */
    private void placeCheapest(int delivery, boolean growing) {
        int receiver = delivery % table.cpus;
        int count = 0;
        for (int other = delivery - receiver; other < delivery - receiver + table.cpus; other++) {
            if (table.forwarderOf[other] == receiver) {
                dependants[count++] = other;
            }
        }
        finder.work += 1 + table.cpus / 32;
        finder.begin();
        for (int tried = 0; tried < table.steps; tried++) {
            int step = growing ? tried : drawStep(tried);
            finder.consider(delivery, step, costOfDelay(count, step));
        }
        table.place(delivery, finder.step, finder.forwarder, finder.path);
        table.checkOrder(delivery);
        for (int index = 0; index < count; index++) {
            table.checkOrder(dependants[index]);
        }
    }

    /** One of the steps not drawn yet, as in a shuffle. */
    private int drawStep(int drawn) {
        int pick = random.nextInt(drawn, table.steps);
        int step = stepOrder[pick];
        stepOrder[pick] = stepOrder[drawn];
        stepOrder[drawn] = step;
        return step;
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
