package io.jmpi.tune.simulation;

import io.jmpi.tune.topology.Topology;
import java.util.Locale;

/** How a network chooses paths. */
public enum Routing {
    /** On a grid: each dimension in turn, the shorter way round. */
    DIMENSION_ORDER,
    /** Shortest paths, chosen so that all-to-all traffic loads the channels evenly. */
    BALANCED,
    /** The shortest paths that never turn towards router 0 after leading away from it. */
    UP_DOWN;

    /** Dimension order where it applies, or else balanced. */
    public static Routing usualFor(Topology topology) {
        return DimensionOrder.obstacle(topology) == null ? DIMENSION_ORDER : BALANCED;
    }

    public boolean suits(Topology topology) {
        return switch (this) {
            case DIMENSION_ORDER -> DimensionOrder.obstacle(topology) == null;
            case BALANCED -> topology.routers() <= RouteTables.MOST_ROUTERS;
            case UP_DOWN ->
                BALANCED.suits(topology)
                        && topology.channels().stream().allMatch(link -> topology.channel(link.to(), link.from()) >= 0);
        };
    }

    /** The name in options and messages. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Routes on(Topology topology) {
        return switch (this) {
            case DIMENSION_ORDER -> new DimensionOrder(topology);
            case BALANCED -> RouteTables.shortest(topology);
            case UP_DOWN -> RouteTables.upDown(topology);
        };
    }
}
