package io.jmpi;

import io.jmpi.spi.RuntimeComm;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks are the nodes of a graph that each of them knows whole. A rank's sources and destinations
 * are both its list of neighbours, so the neighbourhood collectives need each edge to be listed at both ends.
 * {@link DistGraphComm} scales better, and has directed edges.
 */
public interface GraphComm extends TopologyComm {
    /**
     * Collective: a graph of the first ranks of {@code comm}, which keep their numbers. The ranks left over get null.
     *
     * @param neighbors each node's neighbours, the same on all ranks. Loops and repeated edges are allowed
     */
    static @Nullable GraphComm create(Comm comm, int[][] neighbors) {
        return RuntimeComm.of(comm).topologies().graph(neighbors);
    }

    /** Local: the rank that {@link #create} would give the caller, or {@link Comm#UNDEFINED}. */
    static int map(Comm comm, int[][] neighbors) {
        return RuntimeComm.of(comm).topologies().rankInGraph(neighbors);
    }

    /** The neighbours of a rank as they were given, in a new array. */
    int[] neighborsOf(int rank);

    @Override
    GraphComm dup();

    @Override
    GraphComm dup(Map<String, String> info);
}
