package mpi;

import io.jmpi.DistGraphComm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Neighborhood;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks are the nodes of a graph or of a distributed graph. */
public final class GraphComm extends Intracomm {
    GraphComm(io.jmpi.@Nullable Comm peer, Comm parent) {
        super(peer, parent);
    }

    @Override
    public GraphComm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    @Override
    public GraphComm dup() throws MPIException {
        return inherit(new GraphComm(dupPeer(null), this));
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return startDup(new GraphComm(null, this));
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return inherit(new GraphComm(dupPeer(info), this));
    }

    private io.jmpi.GraphComm graph() {
        if (peer() instanceof io.jmpi.GraphComm graph) {
            return graph;
        }
        throw new MpiException(ErrorClass.TOPOLOGY, "the graph is distributed: use getDistGraphNeighbors");
    }

    /** The whole graph. */
    public GraphParms getDims() throws MPIException {
        try {
            io.jmpi.GraphComm graph = graph();
            int[][] lists = new int[graph.size()][];
            int[] index = new int[lists.length];
            int edges = 0;
            for (int node = 0; node < lists.length; node++) {
                lists[node] = graph.neighborsOf(node);
                edges += lists[node].length;
                index[node] = edges;
            }
            return new GraphParms(
                    index, Arrays.stream(lists).flatMapToInt(Arrays::stream).toArray());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The neighbours of a rank. */
    public int[] getNeighbors(int rank) throws MPIException {
        try {
            return graph().neighborsOf(rank);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The caller's edges in a distributed graph. */
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        try {
            if (!(peer() instanceof DistGraphComm graph)) {
                throw new MpiException(ErrorClass.TOPOLOGY, "the graph is not distributed: use getNeighbors");
            }
            Neighborhood near = graph.neighborhood();
            return new DistGraphNeighbors(
                    near.sources(),
                    graph.sourceWeights(),
                    near.destinations(),
                    graph.destinationWeights(),
                    graph.isWeighted());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The caller's rank in such a graph, or {@link MPI#UNDEFINED}. */
    public int map(int[] index, int[] edges) throws MPIException {
        try {
            return io.jmpi.GraphComm.map(peer(), Topologies.neighbors(index, edges));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }
}
