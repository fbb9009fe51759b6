package mpi;

import io.jmpi.GraphComm;
import java.util.Arrays;

/** A communicator whose ranks are the nodes of a graph. */
public class Graphcomm extends Intracomm {
    private final GraphComm graph;

    Graphcomm(GraphComm graph) {
        super(graph);
        this.graph = graph;
    }

    static int[][] neighbors(int[] index, int[] edges) {
        int[][] neighbors = new int[index.length][];
        int from = 0;
        for (int node = 0; node < index.length; node++) {
            if (index[node] < from || index[node] > edges.length) {
                throw Errors.of(
                        "index[" + node + "] is " + index[node] + ", not between " + from + " and " + edges.length);
            }
            neighbors[node] = Arrays.copyOfRange(edges, from, index[node]);
            from = index[node];
        }
        return neighbors;
    }

    /** The whole graph. */
    public GraphParms Get() throws MPIException {
        GraphParms whole = new GraphParms();
        int[][] neighbors = new int[Size()][];
        Arrays.setAll(neighbors, this::Neighbours);
        whole.edges = Arrays.stream(neighbors).flatMapToInt(Arrays::stream).toArray();
        whole.index = new int[neighbors.length];
        int end = 0;
        for (int node = 0; node < neighbors.length; node++) {
            end += neighbors[node].length;
            whole.index[node] = end;
        }
        return whole;
    }

    /** The neighbours of a rank. */
    public int[] Neighbours(int rank) throws MPIException {
        return Errors.get(() -> graph.neighborsOf(rank));
    }

    /** The caller's rank in such a graph, or {@link MPI#UNDEFINED}. */
    public int Map(int[] index, int[] edges) throws MPIException {
        return Errors.get(() -> Codes.oldRank(GraphComm.map(live(), neighbors(index, edges))));
    }

    @Override
    public int Topo_test() throws MPIException {
        return MPI.GRAPH;
    }
}
