package mpi;

/** The edges of a graph. */
public class GraphParms {
    /** For each node, where its neighbours end in {@link #edges}. */
    public int[] index = {};
    /** The neighbours of all nodes, node after node. */
    public int[] edges = {};

    /** A graph with no nodes. */
    public GraphParms() {}
}
