package io.jmpi.tune.bound;

import java.util.Arrays;

/**
 * How fast one broadcast message can spread. In a step, each holder informs at most as many others as it has outlets,
 * so at best the receivers with the most outlets are informed first. This holds for CPUs and their ports, and also for
 * routers and their outgoing channels, which is stronger where the CPUs of a router share those.
 */
final class Growth {
    private Growth() {}

    static int steps(Traffic traffic) {
        int[] cpuOutlets = traffic.problem.receivers().stream()
                .mapToInt(traffic.problem::ports)
                .sorted()
                .toArray();
        int[] routerOutlets = new int[traffic.routers()];
        int receivingRouters = 0;
        for (int router = 0; router < traffic.routers(); router++) {
            if (traffic.receivers[router] > 0) {
                routerOutlets[receivingRouters++] = traffic.topology.leaving(router).length;
            }
        }
        routerOutlets = Arrays.copyOf(routerOutlets, receivingRouters);
        Arrays.sort(routerOutlets);

        int bound = 0;
        for (int router = 0; router < traffic.routers(); router++) {
            if (traffic.senders[router] > 0) {
                // Of a router's senders, one that is no receiver has the most to inform.
                boolean receives = traffic.both[router] == traffic.senders[router];
                int channels = traffic.topology.leaving(router).length;
                bound = Math.max(bound, spread(traffic.ports[router], cpuOutlets, receives));
                bound = Math.max(bound, spread(channels, routerOutlets, traffic.receivers[router] > 0));
            }
        }
        return bound;
    }

    /** The steps to inform all of {@code ascending}, the receivers' outlets, among which the origin's may be. */
    private static int spread(int originOutlets, int[] ascending, boolean originIsListed) {
        int origin = originIsListed ? Arrays.binarySearch(ascending, originOutlets) : -1;
        int uninformed = ascending.length - (originIsListed ? 1 : 0);
        int next = ascending.length - 1;
        long outlets = originOutlets;
        int steps = 0;
        for (; uninformed > 0; steps++) {
            for (long left = outlets; left > 0 && uninformed > 0; left--, uninformed--) {
                if (next == origin) {
                    next--;
                }
                outlets += ascending[next--];
            }
        }
        return steps;
    }
}
