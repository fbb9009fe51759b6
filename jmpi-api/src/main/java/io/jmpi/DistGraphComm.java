package io.jmpi;

import io.jmpi.spi.RuntimeComm;
import java.util.Map;

/**
 * A communicator whose ranks are the nodes of a directed graph, of which each knows only its own edges: see
 * {@link #neighborhood()}. All ranks take part and keep their numbers. Loops and repeated edges are allowed. Weights are
 * zero or more, and mean what the program wants them to.
 */
public interface DistGraphComm extends TopologyComm {
    /** Collective: each rank names its own neighbours, whose order is kept. Each edge must be named at both ends. */
    static DistGraphComm adjacent(Comm comm, int[] sources, int[] destinations) {
        return RuntimeComm.of(comm).topologies().adjacent(sources, null, destinations, null);
    }

    /** As {@link #adjacent(Comm, int[], int[])}, with a weight for each edge. */
    static DistGraphComm adjacent(
            Comm comm, int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights) {
        return RuntimeComm.of(comm).topologies().adjacent(sources, sourceWeights, destinations, destinationWeights);
    }

    /**
     * Collective: each rank names any edges, from {@code from[i]} to {@code to[i]}, and the graph has them all. A rank's
     * neighbours are ordered by the rank that named the edge, and then by i.
     */
    static DistGraphComm create(Comm comm, int[] from, int[] to) {
        return RuntimeComm.of(comm).topologies().distributed(from, to, null);
    }

    /** As {@link #create(Comm, int[], int[])}, with a weight for each edge. */
    static DistGraphComm create(Comm comm, int[] from, int[] to, int[] weights) {
        return RuntimeComm.of(comm).topologies().distributed(from, to, weights);
    }

    /** Whether any rank gave weights. An edge that was given none weighs 1. */
    boolean isWeighted();

    /** The weights of the edges from {@link Neighborhood#sources()}, in a new array. */
    int[] sourceWeights();

    /** The weights of the edges to {@link Neighborhood#destinations()}, in a new array. */
    int[] destinationWeights();

    @Override
    DistGraphComm dup();

    @Override
    DistGraphComm dup(Map<String, String> info);
}
