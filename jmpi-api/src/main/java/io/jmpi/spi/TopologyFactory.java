package io.jmpi.spi;

import io.jmpi.CartComm;
import io.jmpi.DistGraphComm;
import io.jmpi.GraphComm;
import org.jspecify.annotations.Nullable;

/** Makes communicators with a topology over one communicator. Null weights mean none. */
public interface TopologyFactory {
    @Nullable
    CartComm grid(int[] dims, boolean[] periodic);

    int rankInGrid(int[] dims, boolean[] periodic);

    @Nullable
    GraphComm graph(int[][] neighbors);

    int rankInGraph(int[][] neighbors);

    DistGraphComm adjacent(
            int[] sources, int @Nullable [] sourceWeights, int[] destinations, int @Nullable [] destinationWeights);

    DistGraphComm distributed(int[] from, int[] to, int @Nullable [] weights);
}
