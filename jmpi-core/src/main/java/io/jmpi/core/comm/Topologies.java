package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.CartComm;
import io.jmpi.Comm;
import io.jmpi.DistGraphComm;
import io.jmpi.ErrorClass;
import io.jmpi.GraphComm;
import io.jmpi.Op;
import io.jmpi.Phase;
import io.jmpi.spi.TopologyFactory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes communicators with a topology over one communicator. Ranks are never reordered. */
record Topologies(Communicator comm) implements TopologyFactory {
    @Override
    public @Nullable CartComm grid(int[] dims, boolean[] periodic) {
        try (Phase _ = comm.asOneCall("CartComm.create")) {
            Grid grid = checkedGrid("CartComm.create", dims, periodic);
            long digest = 0;
            for (int dimension = 0; dimension < dims.length; dimension++) {
                digest = digest(digest, dims[dimension], periodic[dimension] ? 1 : 0);
            }
            checkSameEverywhere(comm, "CartComm.create", digest, "the grid");
            Membership part = Splitting.split(comm, comm.rank() < grid.size() ? 0 : Comm.UNDEFINED, 0);
            return part == null ? null : new CartCommunicator(comm.job(), part, grid);
        }
    }

    @Override
    public int rankInGrid(int[] dims, boolean[] periodic) {
        return comm.rank() < checkedGrid("CartComm.map", dims, periodic).size() ? comm.rank() : Comm.UNDEFINED;
    }

    private Grid checkedGrid(String operation, int[] dims, boolean[] periodic) {
        comm.check.open(operation);
        if (dims.length != periodic.length) {
            throw comm.check.error(
                    ErrorClass.DIMS,
                    operation,
                    "there are " + dims.length + " lengths but " + periodic.length + " periodic flags");
        }
        long ranks = 1;
        for (int length : dims) {
            if (length < 1) {
                throw comm.check.error(ErrorClass.DIMS, operation, "a dimension cannot have length " + length);
            }
            ranks *= length;
            if (ranks > comm.size()) {
                throw comm.check.error(
                        ErrorClass.DIMS,
                        operation,
                        "a grid of " + Arrays.toString(dims) + " needs more than the " + comm.size() + " ranks");
            }
        }
        return new Grid(dims.clone(), periodic.clone());
    }

    @Override
    public @Nullable GraphComm graph(int[][] neighbors) {
        try (Phase _ = comm.asOneCall("GraphComm.create")) {
            int[][] graph = checkedGraph("GraphComm.create", neighbors);
            long digest = graph.length;
            for (int node = 0; node < graph.length; node++) {
                for (int other : graph[node]) {
                    digest = digest(digest, node, other);
                }
            }
            checkSameEverywhere(comm, "GraphComm.create", digest, "the graph");
            Membership part = Splitting.split(comm, comm.rank() < graph.length ? 0 : Comm.UNDEFINED, 0);
            return part == null ? null : new GraphCommunicator(comm.job(), part, graph);
        }
    }

    @Override
    public int rankInGraph(int[][] neighbors) {
        return comm.rank() < checkedGraph("GraphComm.map", neighbors).length ? comm.rank() : Comm.UNDEFINED;
    }

    private int[][] checkedGraph(String operation, int[][] neighbors) {
        comm.check.open(operation);
        if (neighbors.length > comm.size()) {
            throw comm.check.error(
                    ErrorClass.TOPOLOGY,
                    operation,
                    "a graph of " + neighbors.length + " nodes needs more than the " + comm.size() + " ranks");
        }
        int[][] graph = new int[neighbors.length][];
        for (int node = 0; node < graph.length; node++) {
            graph[node] = neighbors[node].clone();
            for (int other : graph[node]) {
                comm.check.rank(operation, "rank", other, graph.length);
            }
        }
        return graph;
    }

    @Override
    public DistGraphComm adjacent(
            int[] sources, int @Nullable [] sourceWeights, int[] destinations, int @Nullable [] destinationWeights) {
        try (Phase _ = comm.asOneCall("DistGraphComm.adjacent")) {
            return new DistributedGraphs(comm, "DistGraphComm.adjacent")
                    .adjacent(sources, sourceWeights, destinations, destinationWeights);
        }
    }

    @Override
    public DistGraphComm distributed(int[] from, int[] to, int @Nullable [] weights) {
        try (Phase _ = comm.asOneCall("DistGraphComm.create")) {
            return new DistributedGraphs(comm, "DistGraphComm.create").fromAnyEdges(from, to, weights);
        }
    }

    /** Collective: throws on all ranks if their digests differ, which would otherwise show as a hang much later. */
    static void checkSameEverywhere(Communicator comm, String operation, long digest, String what) {
        long[] extremes = {digest, ~digest};
        comm.allreduce(Buf.of(extremes), Op.MAX);
        if (extremes[0] != ~extremes[1]) {
            throw comm.check.error(ErrorClass.TOPOLOGY, operation, "the ranks disagree on " + what);
        }
    }

    /** Adds a pair of numbers to a digest. */
    static long digest(long digest, int first, int second) {
        long mixed = digest + ((long) first << 32) + second + 1;
        for (int round = 0; round < 3; round++) {
            mixed *= 0x9E37_79B9_7F4A_7C15L;
            mixed ^= mixed >>> 31;
        }
        return mixed;
    }
}
