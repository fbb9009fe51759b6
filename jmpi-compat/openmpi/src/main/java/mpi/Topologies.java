package mpi;

import io.jmpi.DistGraphComm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes topologies from MPI's flat arrays, which may be longer than needed. Ranks left over get null. */
final class Topologies {
    private Topologies() {}

    static io.jmpi.@Nullable Comm cart(io.jmpi.Comm comm, int[] dims, boolean[] periods) {
        return io.jmpi.CartComm.create(comm, dims, fitted(periods, dims.length));
    }

    static boolean[] fitted(boolean[] flags, int dimensions) {
        return flags.length > dimensions ? Arrays.copyOf(flags, dimensions) : flags;
    }

    static int[] fitted(int[] values, int length) {
        return values.length > length ? Arrays.copyOf(values, length) : values;
    }

    static io.jmpi.@Nullable Comm graph(io.jmpi.Comm comm, int[] index, int[] edges) {
        return io.jmpi.GraphComm.create(comm, neighbors(index, edges));
    }

    static int[][] neighbors(int[] index, int[] edges) {
        int[][] lists = new int[index.length][];
        int start = 0;
        for (int node = 0; node < index.length; node++) {
            if (index[node] < start || index[node] > edges.length) {
                throw new MpiException(
                        ErrorClass.ARG,
                        "index[" + node + "] is " + index[node] + ", outside " + start + " to " + edges.length);
            }
            lists[node] = Arrays.copyOfRange(edges, start, index[node]);
            start = index[node];
        }
        return lists;
    }

    static io.jmpi.Comm distGraph(
            io.jmpi.Comm comm, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        if (degrees.length < sources.length) {
            throw new MpiException(ErrorClass.ARG, sources.length + " sources have " + degrees.length + " degrees");
        }
        int[] from = new int[destinations.length];
        int edges = 0;
        for (int i = 0; i < sources.length; i++) {
            if (degrees[i] < 0 || degrees[i] > from.length - edges) {
                throw new MpiException(
                        ErrorClass.ARG,
                        "degrees[" + i + "] is " + degrees[i] + ", with " + (from.length - edges)
                                + " destinations left");
            }
            Arrays.fill(from, edges, edges + degrees[i], sources[i]);
            edges += degrees[i];
        }
        return weights == null
                ? DistGraphComm.create(comm, fitted(from, edges), fitted(destinations, edges))
                : DistGraphComm.create(comm, fitted(from, edges), fitted(destinations, edges), fitted(weights, edges));
    }

    static io.jmpi.Comm adjacent(
            io.jmpi.Comm comm,
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destinationWeights) {
        return sourceWeights == null || destinationWeights == null
                ? DistGraphComm.adjacent(comm, sources, destinations)
                : DistGraphComm.adjacent(
                        comm,
                        sources,
                        fitted(sourceWeights, sources.length),
                        destinations,
                        fitted(destinationWeights, destinations.length));
    }
}
