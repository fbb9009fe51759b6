package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import java.util.List;

/** The algorithms of the operations that only move data, by name. */
public final class MovingAlgorithms {
    private MovingAlgorithms() {}

    public static List<String> names(Collective collective) {
        return switch (collective) {
            case BARRIER -> List.of("dissemination");
            case BCAST -> List.of("binomial", "scatter-allgather");
            case GATHER, SCATTER -> List.of("direct");
            case ALLGATHER -> List.of("ring");
            case ALLTOALL -> List.of("pairwise");
            default -> List.of();
        };
    }

    public static Schedule plan(String name, Call call, Tuning tuning) {
        return switch (call.collective()) {
            case BARRIER -> DisseminationBarrier.plan(call);
            case BCAST -> name.equals("binomial") ? BinomialBcast.plan(call) : ScatterAllgatherBcast.plan(call);
            case GATHER -> DirectGather.plan(call);
            case SCATTER -> DirectScatter.plan(call);
            case ALLGATHER -> RingAllgather.plan(call);
            case ALLTOALL -> PairwiseAlltoall.plan(call);
            default -> throw new IllegalArgumentException(name);
        };
    }
}
