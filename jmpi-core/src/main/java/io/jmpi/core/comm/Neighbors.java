package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.NeighborOperations;
import io.jmpi.Neighborhood;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Restartable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Neighborhood}. Nobody changes its arrays. */
final class Neighbors implements Neighborhood {
    final int[] sources;
    final int[] destinations;
    private final Arguments check;
    private final boolean inGrid;
    private final @Nullable String flaw;
    private final NeighborCalls<Request> blocking;
    private final NeighborCalls<Request> nonblocking;
    private final NeighborCalls<PersistentRequest> persistent;

    /** {@code flaw} says why the topology allows no collectives, if it does not. */
    Neighbors(Communicator comm, int[] sources, int[] destinations, boolean inGrid, @Nullable String flaw) {
        this.sources = sources;
        this.destinations = destinations;
        this.inGrid = inGrid;
        this.flaw = flaw;
        check = comm.check;
        Context context = comm.membership().context();
        blocking = new NeighborCalls<>(comm, this, Mode.BLOCKING, operation -> {
            context.run(operation);
            return context.finished();
        });
        nonblocking = new NeighborCalls<>(comm, this, Mode.NONBLOCKING, context::start);
        persistent = new NeighborCalls<>(comm, this, Mode.PERSISTENT, operation -> new Restartable(operation, false));
    }

    void checkUsable(String operation) {
        if (flaw != null) {
            throw check.error(ErrorClass.TOPOLOGY, operation, flaw);
        }
    }

    /**
     * Which block is sent at this turn. A grid receives from below first, so it sends upwards first: that pairs the
     * blocks rightly where both neighbours are one rank, in periodic dimensions of length 1 and 2.
     */
    int sentAt(int turn) {
        return inGrid ? turn ^ 1 : turn;
    }

    @Override
    public int[] sources() {
        return sources.clone();
    }

    @Override
    public int[] destinations() {
        return destinations.clone();
    }

    @Override
    public NeighborOperations<Request> nonblocking() {
        return nonblocking;
    }

    @Override
    public NeighborOperations<PersistentRequest> persistent() {
        return persistent;
    }

    @Override
    public <A> void allgather(Buf<A> block, Buf<A> incoming) {
        blocking.allgather(block, incoming);
    }

    @Override
    public <A> void allgatherv(Buf<A> block, Blocks<A> incoming) {
        blocking.allgatherv(block, incoming);
    }

    @Override
    public <A> void alltoall(Buf<A> outgoing, Buf<A> incoming) {
        blocking.alltoall(outgoing, incoming);
    }

    @Override
    public <A> void alltoallv(Blocks<A> outgoing, Blocks<A> incoming) {
        blocking.alltoallv(outgoing, incoming);
    }

    @Override
    public void alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming) {
        blocking.alltoallw(outgoing, incoming);
    }
}
