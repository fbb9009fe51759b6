package io.jmpi.tune.placement;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Places ranks on sites so that bytes times distance is small. The work is bounded, and the result repeatable. */
final class Annealing {
    /** Visits of a partner in one run, at most. */
    private static final long WORK = 30_000_000;

    private static final int MOVES_PER_RANK = 4000;
    private static final int STAGES = 50;
    private static final double COOLING = 0.92;

    /** First temperatures, in units of a rank's mean bytes times the mean distance: polish the start, then melt it. */
    private static final double[] HEATS = {0.01, 0.06, 0.3};

    private final Partners partners;
    private final int[][] distances;
    private final Slots slots;
    private final int[] siteOfSlot;
    private final int[] firstSlot;
    private final SplittableRandom random = new SplittableRandom(1);
    private int[] best;
    private double bestCost;

    private Annealing(Partners partners, int[] capacities, int[][] distances) {
        this.partners = partners;
        this.distances = distances;
        slots = new Slots(capacities, partners.ranks());
        siteOfSlot = new Slots(capacities, slots.identity().length).hosts(slots.identity());
        firstSlot = new int[capacities.length + 1];
        for (int site = 0; site < capacities.length; site++) firstSlot[site + 1] = firstSlot[site] + capacities[site];
        best = slots.hosts(slots.identity());
        bestCost = partners.cost(best, distances);
    }

    /** The site of each rank: those of the block mapping unless others are better. Distances must be symmetric. */
    static int[] place(Partners partners, int[] capacities, int[][] distances) {
        Annealing search = new Annealing(partners, capacities, distances);
        for (int[] start : List.of(
                GreedyPlacement.siteBySite(partners, capacities),
                GreedyPlacement.rankByRank(partners, capacities, distances))) {
            search.offer(start);
        }
        for (double heat : HEATS) {
            if (search.bestCost > 0) search.anneal(heat);
        }
        return search.best;
    }

    private void offer(int[] sites) {
        double cost = partners.cost(sites, distances);
        if (cost < bestCost) {
            bestCost = cost;
            best = sites.clone();
        }
    }

    private void anneal(double heat) {
        int ranks = partners.ranks();
        int[] sites = best.clone();
        int[] slotOf = slots.order(sites);
        int[] occupant = new int[slotOf.length];
        for (int i = 0; i < slotOf.length; i++) occupant[slotOf[i]] = i; // from `ranks` on, idle slots' stand-ins
        long degree =
                Arrays.stream(partners.peers).mapToLong(peers -> peers.length).sum() / ranks;
        long moves = Math.min((long) MOVES_PER_RANK * ranks, WORK / (2 * degree + 8)) / STAGES;
        double bytes =
                Arrays.stream(partners.bytes).flatMapToDouble(Arrays::stream).sum() / ranks;
        double temperature =
                heat * bytes * Arrays.stream(distances[sites[0]]).average().orElse(1);
        for (int stage = 0; stage < STAGES; stage++, temperature *= COOLING) {
            for (long move = 0; move < moves; move++) {
                int rank = random.nextInt(ranks);
                int slot = target(rank, sites);
                int from = sites[rank];
                int to = siteOfSlot[slot];
                if (from == to) continue;
                int other = occupant[slot];
                double change = change(rank, other, to, sites) + (other < ranks ? change(other, rank, from, sites) : 0);
                if (change > 0 && change > temperature * random.nextExponential()) continue;
                sites[rank] = to;
                if (other < ranks) sites[other] = from;
                slotOf[other] = slotOf[rank];
                slotOf[rank] = slot;
                occupant[slotOf[other]] = other;
                occupant[slot] = rank;
            }
            offer(sites);
        }
    }

    /** Mostly a slot by a partner or a partner's partner: in a large network, a random one is hardly ever better. */
    private int target(int rank, int[] sites) {
        int steps = random.nextInt(4);
        if (steps == 0 || partners.peers[rank].length == 0) return random.nextInt(siteOfSlot.length);
        int near = rank;
        for (int step = 0; step < steps; step++) {
            near = partners.peers[near][random.nextInt(partners.peers[near].length)];
        }
        return random.nextInt(firstSlot[sites[near]], firstSlot[sites[near] + 1]);
    }

    /** What it costs to move {@code rank}. Its distance to {@code other}, with which it swaps, stays. */
    private double change(int rank, int other, int to, int[] sites) {
        int[] before = distances[sites[rank]];
        int[] after = distances[to];
        int[] peers = partners.peers[rank];
        double[] bytes = partners.bytes[rank];
        double sum = 0;
        for (int i = 0; i < peers.length; i++) {
            if (peers[i] != other) sum += bytes[i] * (after[sites[peers[i]]] - before[sites[peers[i]]]);
        }
        return sum;
    }
}
