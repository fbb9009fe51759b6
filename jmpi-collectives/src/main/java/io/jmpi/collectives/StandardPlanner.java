package io.jmpi.collectives;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;

/**
 * Chooses an algorithm from what all ranks of a call agree on.
 *
 * <p>Each algorithm states its cost for p ranks and n bytes (in one block, where there are blocks): α is the time to
 * start a message, β to move a byte and γ to combine one, and lg is the base-2 logarithm, rounded up.
 */
final class StandardPlanner implements Planner {
    private static final long LONG_ALLREDUCE_BYTES = 16 * 1024;
    private static final long LONG_BCAST_BYTES_PER_RANK = 32 * 1024;

    /** With fewer ranks, a binomial tree's root sends hardly more than a scatter and a ring do. */
    private static final int LONG_BCAST_RANKS = 5;

    @Override
    public Schedule plan(Call call) {
        return switch (call.collective()) {
            case BARRIER -> DisseminationBarrier.plan(call).preferringBoard();
            case BCAST ->
                isLongBcast(call)
                        ? ScatterAllgatherBcast.plan(call)
                        : BinomialBcast.plan(call).preferringBoard();
            case REDUCE -> BinomialReduce.plan(call);
            case ALLREDUCE ->
                call.bytes() >= LONG_ALLREDUCE_BYTES
                        ? RabenseifnerAllreduce.plan(call)
                        : RecursiveDoublingAllreduce.plan(call).preferringBoard();
            case GATHER -> LinearGather.plan(call);
            case SCATTER -> LinearScatter.plan(call);
            case ALLGATHER -> RingAllgather.plan(call);
            case ALLTOALL -> PairwiseAlltoall.plan(call);
            default -> throw new UnsupportedOperationException(call.collective().label());
        };
    }

    private static boolean isLongBcast(Call call) {
        return call.size() >= LONG_BCAST_RANKS && call.bytes() / call.size() >= LONG_BCAST_BYTES_PER_RANK;
    }
}
