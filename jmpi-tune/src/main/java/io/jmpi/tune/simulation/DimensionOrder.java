package io.jmpi.tune.simulation;

import io.jmpi.tune.topology.Topology;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Corrects the coordinates in turn, from the first. Half way round a ring, it goes upwards. */
final class DimensionOrder implements Routes {
    private final Topology topology;
    private final boolean[] wraps;

    DimensionOrder(Topology topology) {
        String obstacle = obstacle(topology);
        if (obstacle != null) {
            throw new IllegalArgumentException(
                    "dimension-order routing " + obstacle + "; balanced routing suits any network");
        }
        this.topology = topology;
        wraps = wraps(topology);
    }

    /** Why this routing does not apply, or null if it does. */
    static @Nullable String obstacle(Topology topology) {
        int[] sides = topology.sides();
        if (sides.length == 0) {
            return "needs a ring, mesh, torus or hypercube, which " + topology.name() + " is not";
        }
        boolean[] wraps = wraps(topology);
        for (int dimension = 0, stride = 1; dimension < sides.length; stride *= sides[dimension++]) {
            int side = sides[dimension];
            for (int router = 0; router < topology.routers(); router++) {
                int here = router / stride % side;
                int next = router + ((here + 1) % side - here) * stride;
                if ((here + 1 < side || wraps[dimension])
                        && (topology.channel(router, next) < 0 || topology.channel(next, router) < 0)) {
                    return "cannot avoid the missing link between routers " + router + " and " + next;
                }
            }
        }
        return null;
    }

    private static boolean[] wraps(Topology topology) {
        int[] sides = topology.sides();
        boolean[] wraps = new boolean[sides.length];
        for (int dimension = 0, stride = 1; dimension < sides.length; stride *= sides[dimension++]) {
            int side = sides[dimension];
            for (int router = 0; side > 2 && router < topology.routers(); router++) {
                wraps[dimension] |=
                        router / stride % side == 0 && topology.channel(router, router + (side - 1) * stride) >= 0;
            }
        }
        return wraps;
    }

    @Override
    public int[] between(int from, int to) {
        int[] sides = topology.sides();
        int[] path = new int[0];
        int router = from;
        for (int dimension = 0, stride = 1; dimension < sides.length; stride *= sides[dimension++]) {
            int side = sides[dimension];
            int offset = to / stride % side - from / stride % side;
            if (offset == 0) {
                continue;
            }
            if (wraps[dimension]) {
                int upwards = Math.floorMod(offset, side);
                offset = 2 * upwards <= side ? upwards : upwards - side;
            }
            int hop = path.length;
            path = Arrays.copyOf(path, hop + Math.abs(offset));
            for (; hop < path.length; hop++) {
                int here = router / stride % side;
                int next = router + (Math.floorMod(here + Integer.signum(offset), side) - here) * stride;
                path[hop] = topology.channel(router, next);
                router = next;
            }
        }
        return path;
    }
}
