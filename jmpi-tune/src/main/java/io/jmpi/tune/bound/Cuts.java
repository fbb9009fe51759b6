package io.jmpi.tune.bound;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Looks for the sets of routers that are hardest to get into: among all sets in a small network, and among likely ones
 * in a larger. Any set gives a true bound, so one that is missed costs only strength.
 */
final class Cuts {
    private static final int MOST_ROUTERS_FOR_ALL_SETS = 16;

    /** Routers and channels visited by each kind of sweep, roughly. */
    private static final long WORK = 20_000_000;

    private final Traffic traffic;
    private final Region region;
    private int crossingBound;
    private int firstStepBound;

    Cuts(Traffic traffic) {
        this.traffic = traffic;
        region = new Region(traffic);
        if (traffic.routers() <= MOST_ROUTERS_FOR_ALL_SETS) {
            for (int grayCode = 1; grayCode < 1 << traffic.routers(); grayCode++) {
                toggle(Integer.numberOfTrailingZeros(grayCode));
            }
        } else {
            tryLikelySets();
        }
    }

    int crossingBound() {
        return crossingBound;
    }

    int firstStepBound() {
        return firstStepBound;
    }

    private void tryLikelySets() {
        int routers = traffic.routers();
        sweep(sortedBy(router -> traffic.senders[router]));
        sweep(sortedBy(router -> -traffic.receivers[router]));
        // Each router alone, and then all but each router.
        for (int pass = 0; pass < 2; pass++) {
            for (int router = 0; router < routers; router++) {
                toggle(router);
                toggle(router);
            }
            IntStream.range(0, routers).forEach(this::toggle);
        }

        long sweepWork = 16L * routers + 8L * traffic.channels();
        for (int channel : sample(traffic.channels(), sweepWork)) {
            // The routers nearer to one end of a channel than to the other: in a grid, one side of a straight cut.
            int[] toStart = traffic.topology.distancesTo(traffic.from[channel]);
            int[] toEnd = traffic.topology.distancesTo(traffic.to[channel]);
            sweep(sortedBy(router -> Integer.compare(toStart[router], toEnd[router])));
        }
        for (int seed : sample(routers, sweepWork + (long) routers * routers)) {
            sweep(clusterAround(seed));
        }
    }

    /** As many of the numbers below {@code count} as the work allows, evenly spread. */
    private static int[] sample(int count, long workEach) {
        int taken = (int) Math.min(count, 1 + WORK / workEach);
        return IntStream.range(0, taken)
                .map(index -> (int) ((long) index * count / taken))
                .toArray();
    }

    private int[] sortedBy(IntUnaryOperator key) {
        return IntStream.range(0, traffic.routers())
                .boxed()
                .sorted(Comparator.comparingInt(key::applyAsInt))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** All routers, each time the neighbour of those before it that adds the fewest channels to their boundary. */
    private int[] clusterAround(int seed) {
        int[] order = new int[traffic.routers()];
        int[] ties = new int[order.length];
        int[] degree = new int[order.length];
        Arrays.setAll(degree, r -> traffic.topology.leaving(r).length + traffic.topology.entering(r).length);
        boolean[] taken = new boolean[order.length];
        int next = seed;
        for (int place = 0; place < order.length; place++) {
            order[place] = next;
            taken[next] = true;
            for (int channel : traffic.topology.leaving(next)) {
                ties[traffic.to[channel]]++;
            }
            for (int channel : traffic.topology.entering(next)) {
                ties[traffic.from[channel]]++;
            }
            long least = Long.MAX_VALUE;
            for (int router = 0; router < order.length; router++) {
                long added = ties[router] == 0 ? Integer.MAX_VALUE : degree[router] - 2L * ties[router];
                if (!taken[router] && added < least) {
                    least = added;
                    next = router;
                }
            }
        }
        return order;
    }

    /** Tries every beginning of the order and then every end, which leaves the region empty again. */
    private void sweep(int[] order) {
        for (int index = 0; index < 2 * order.length; index++) {
            toggle(order[index % order.length]);
        }
    }

    private void toggle(int router) {
        region.toggle(router);
        crossingBound = Math.max(crossingBound, region.crossingBound());
        firstStepBound = Math.max(firstStepBound, region.firstStepBound());
    }
}
