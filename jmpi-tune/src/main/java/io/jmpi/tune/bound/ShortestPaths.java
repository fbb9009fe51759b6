package io.jmpi.tune.bound;

import java.util.Arrays;

/** Dijkstra's tree from one router, in arrays that each search reuses. */
final class ShortestPaths {
    // By router.
    final double[] distance;
    final int[] lastChannel;

    /** The routers reached, the nearest first. */
    final int[] order;

    private final Traffic traffic;
    private final int[] heap;
    private final int[] place;

    ShortestPaths(Traffic traffic) {
        this.traffic = traffic;
        distance = new double[traffic.routers()];
        lastChannel = new int[traffic.routers()];
        order = new int[traffic.routers()];
        heap = new int[traffic.routers()];
        place = new int[traffic.routers()];
    }

    /** Returns how many routers it reached. No length may be negative. */
    int search(int source, double[] lengths) {
        Arrays.fill(distance, Double.POSITIVE_INFINITY);
        distance[source] = 0;
        put(source, 0);
        int queued = 1;
        int reached = 0;
        while (queued > 0) {
            int router = heap[0];
            order[reached++] = router;
            queued--;
            sinkFromTop(heap[queued], queued);
            for (int channel : traffic.topology.leaving(router)) {
                int next = traffic.to[channel];
                double through = distance[router] + lengths[channel];
                if (through < distance[next]) {
                    int start = Double.isInfinite(distance[next]) ? queued++ : place[next];
                    distance[next] = through;
                    lastChannel[next] = channel;
                    rise(next, start);
                }
            }
        }
        return reached;
    }

    private void rise(int router, int start) {
        int at = start;
        while (at > 0 && distance[heap[(at - 1) / 2]] > distance[router]) {
            put(heap[(at - 1) / 2], at);
            at = (at - 1) / 2;
        }
        put(router, at);
    }

    private void sinkFromTop(int router, int size) {
        int at = 0;
        while (2 * at + 1 < size) {
            int child = 2 * at + 1;
            if (child + 1 < size && distance[heap[child + 1]] < distance[heap[child]]) {
                child++;
            }
            if (distance[heap[child]] >= distance[router]) {
                break;
            }
            put(heap[child], at);
            at = child;
        }
        put(router, at);
    }

    private void put(int router, int at) {
        heap[at] = router;
        place[router] = at;
    }
}
