package io.jmpi;

import java.util.Map;

/**
 * A communicator whose ranks have neighbours: a {@link CartComm}, a {@link GraphComm} or a {@link DistGraphComm}.
 * {@code instanceof} does the work of {@code MPI_Topo_test}. Duplicates keep the topology, and other communicators made
 * from this one have none.
 */
public interface TopologyComm extends Comm {
    /** This rank's neighbours, and the collectives among them. */
    Neighborhood neighborhood();

    @Override
    TopologyComm dup();

    @Override
    TopologyComm dup(Map<String, String> info);
}
