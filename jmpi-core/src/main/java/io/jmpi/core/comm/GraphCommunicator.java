package io.jmpi.core.comm;

import io.jmpi.GraphComm;
import io.jmpi.Neighborhood;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link GraphComm}. Nobody changes its arrays. */
final class GraphCommunicator extends Communicator implements GraphComm {
    private final int[][] graph;
    private final Neighbors neighbors;

    GraphCommunicator(Job job, Membership membership, int[][] graph) {
        super(job, membership);
        this.graph = graph;
        neighbors = new Neighbors(this, graph[rank()], graph[rank()], false, asymmetryOf(graph));
    }

    /** Looks at the whole graph, so that all ranks refuse a collective or none does. */
    private static @Nullable String asymmetryOf(int[][] graph) {
        record Pair(int low, int high) {}
        Map<Pair, Integer> surplus = new LinkedHashMap<>();
        for (int node = 0; node < graph.length; node++) {
            for (int other : graph[node]) {
                Pair pair = new Pair(Math.min(node, other), Math.max(node, other));
                surplus.merge(pair, Integer.compare(node, other), (a, b) -> a + b == 0 ? null : a + b);
            }
        }
        for (Map.Entry<Pair, Integer> entry : surplus.entrySet()) {
            if (entry.getValue() != 0) {
                return "the graph is not symmetric: ranks " + entry.getKey().low() + " and "
                        + entry.getKey().high() + " do not list each other equally often";
            }
        }
        return null;
    }

    @Override
    public Neighborhood neighborhood() {
        return neighbors;
    }

    @Override
    public int[] neighborsOf(int rank) {
        check.rank("neighborsOf", "rank", rank, size());
        return graph[rank].clone();
    }

    @Override
    public GraphComm dup() {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm dup(Map<String, String> info) {
        return (GraphComm) super.dup(info);
    }

    @Override
    protected Communicator duplicateOn(Membership twin) {
        return new GraphCommunicator(job(), twin, graph);
    }
}
