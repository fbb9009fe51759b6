package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.search.Loads;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Finds the cheapest forwarder and path for a delivery: Dijkstra's search backwards from the receiver, which weighs every
 * possible forwarder at once and ends when no cheaper one can follow. Each hop costs a little, so that a detour is taken
 * only round a conflict.
 */
final class SupplyFinder {
    private static final int HOP = Loads.BASE_WEIGHT / 2;
    private static final int MOST_LATENESS = 8;
    private static final int SELF_CONFLICT = 1 << 14;

    /** The best offer since {@link #begin}. */
    int cost;

    int step;
    int forwarder;
    int[] path = {};

    /** Routers visited so far, as a measure of time that is the same on every machine. */
    long work;

    private final Occupancy table;
    private final FlatTopology network;
    private final SplittableRandom random;
    private final int[] channelOrbit;
    private final boolean folded;
    private final int[] costs;
    private final int[] towards;
    private final long[] reachedIn;
    /** A binary heap of cost, random bits to break ties, and router. */
    private final long[] heap;

    private final int[] hops;
    private int heapSize;
    private long search;

    SupplyFinder(Occupancy table, Folding folding, SplittableRandom random) {
        this.table = table;
        network = folding.network;
        channelOrbit = folding.channelOrbit;
        folded = folding.channelOrbits < network.channels;
        this.random = random;
        costs = new int[network.routers];
        towards = new int[network.routers];
        reachedIn = new long[network.routers];
        heap = new long[network.channels + 1];
        hops = new int[network.routers];
    }

    void begin() {
        cost = Integer.MAX_VALUE;
    }

    /** Keeps the best offer in this step if, with the surcharge, it beats the best so far. */
    void consider(int delivery, int inStep, int surcharge) {
        int receiver = delivery % table.cpus;
        int target = network.topology.routerOf(receiver);
        int perRouter = network.topology.cpusPerRouter();
        search++;
        work++;
        heapSize = 0;
        reach(target, surcharge + table.loads.price(table.receiveCell(inStep, receiver)), -1);
        int found = -1;
        while (heapSize > 0 && (int) (heap[0] >>> 32) < cost) {
            long entry = pop();
            int router = (int) entry & 0xFFFFFF;
            int soFar = (int) (entry >>> 32);
            if (soFar > costs[router]) {
                continue;
            }
            work++;
            int turn = perRouter == 1 ? 0 : random.nextInt(perRouter);
            for (int local = 0; local < perRouter && router * perRouter < table.cpus; local++) {
                int cpu = router * perRouter + (local + turn) % perRouter;
                int arrival = table.stepOf[delivery - receiver + cpu];
                if (cpu != receiver && arrival != Occupancy.NEVER) {
                    int offer = soFar + table.loads.price(table.sendCell(inStep, cpu));
                    if (arrival >= inStep) {
                        offer += table.loads.price(table.orderCell(delivery)) * lateness(arrival, inStep);
                    }
                    if (offer < cost) {
                        cost = offer;
                        found = cpu;
                    }
                }
            }
            for (int channel : network.topology.entering(router)) {
                int total = soFar + HOP + table.loads.price(table.channelCell(inStep, channel));
                if (folded && total < cost && meetsItsImage(channel)) {
                    total += SELF_CONFLICT;
                }
                reach(network.tail[channel], total, channel);
            }
        }
        if (found >= 0) {
            step = inStep;
            forwarder = found;
            int length = 0;
            for (int router = network.topology.routerOf(found);
                    router != target;
                    router = network.head[towards[router]]) {
                hops[length++] = towards[router];
            }
            path = Arrays.copyOf(hops, length);
        }
    }

    /** Whether the path on from a channel has another of its orbit: a conflict that the loads cannot show yet. */
    private boolean meetsItsImage(int channel) {
        for (int next = towards[network.head[channel]]; next >= 0; next = towards[network.head[next]]) {
            if (channelOrbit[next] == channelOrbit[channel]) {
                return true;
            }
        }
        return false;
    }

    /** By how many steps a message reaches its forwarder too late: a near miss is easier to mend. */
    static int lateness(int arrival, int departure) {
        return Math.min(MOST_LATENESS, arrival - departure + 1);
    }

    private void reach(int router, int total, int channel) {
        if (total >= cost || (reachedIn[router] == search && total >= costs[router])) {
            return;
        }
        reachedIn[router] = search;
        costs[router] = total;
        towards[router] = channel;
        long entry = (long) total << 32 | (random.nextLong() & 0xFF000000L) | router;
        int place = heapSize++;
        for (; place > 0 && heap[(place - 1) / 2] > entry; place = (place - 1) / 2) {
            heap[place] = heap[(place - 1) / 2];
        }
        heap[place] = entry;
    }

    private long pop() {
        long least = heap[0];
        long last = heap[--heapSize];
        int place = 0;
        for (int child = 1; child < heapSize; child = 2 * place + 1) {
            if (child + 1 < heapSize && heap[child + 1] < heap[child]) {
                child++;
            }
            if (heap[child] >= last) {
                break;
            }
            heap[place] = heap[child];
            place = child;
        }
        heap[place] = last;
        return least;
    }
}
