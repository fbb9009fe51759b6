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
            case BARRIER -> List.of("dissemination", "k-nomial", "two-level", "direct");
            case BCAST ->
                List.of(
                        "binomial",
                        "k-nomial",
                        "scatter-allgather",
                        "circulant",
                        "two-level",
                        "direct",
                        "chain",
                        "circuit");
            case GATHER, SCATTER -> List.of("binomial", "direct");
            case GATHERV, SCATTERV -> List.of("direct");
            case ALLGATHER, ALLGATHERV -> List.of("ring", "recursive-doubling", "bruck", "two-level", "direct");
            case ALLTOALL -> List.of("bruck", "pairwise", "direct");
            case ALLTOALLV -> List.of("pairwise", "direct");
            default -> List.of();
        };
    }

    /** The name must be one of the operation's {@link #names}. */
    public static Schedule plan(String name, Call call, Tuning tuning) {
        return switch (call.collective()) {
            case BARRIER -> barrier(name, call, tuning);
            case BCAST -> bcast(name, call, tuning);
            case GATHER, GATHERV -> gather(name, call);
            case SCATTER, SCATTERV -> scatter(name, call);
            case ALLGATHER, ALLGATHERV -> allgather(name, call, tuning);
            case ALLTOALL, ALLTOALLV -> alltoall(name, call);
            default -> throw new IllegalArgumentException(call.collective().label());
        };
    }

    private static Schedule barrier(String name, Call call, Tuning tuning) {
        return switch (name) {
            case "dissemination" -> DisseminationBarrier.plan(call);
            case "k-nomial" -> KnomialBarrier.plan(call, tuning);
            case "two-level" -> TwoLevelBarrier.plan(call, tuning);
            case "direct" -> DirectBarrier.plan(call);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Schedule bcast(String name, Call call, Tuning tuning) {
        return switch (name) {
            case "binomial" -> BinomialBcast.plan(call);
            case "k-nomial" -> KnomialBcast.plan(call, tuning);
            case "scatter-allgather" -> ScatterAllgatherBcast.plan(call);
            case "circulant" -> CirculantBcast.plan(call, tuning);
            case "two-level" -> TwoLevelBcast.plan(call, tuning);
            case "direct" -> DirectBcast.plan(call);
            case "chain" -> ChainBcast.plan(call, tuning);
            case "circuit" -> CircuitBcast.plan(call, tuning);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Schedule gather(String name, Call call) {
        return switch (name) {
            case "binomial" -> BinomialGather.plan(call);
            case "direct" -> DirectGather.plan(call);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Schedule scatter(String name, Call call) {
        return switch (name) {
            case "binomial" -> BinomialScatter.plan(call);
            case "direct" -> DirectScatter.plan(call);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Schedule allgather(String name, Call call, Tuning tuning) {
        return switch (name) {
            case "ring" -> RingAllgather.plan(call);
            case "recursive-doubling" -> RecursiveDoublingAllgather.plan(call);
            case "bruck" -> BruckAllgather.plan(call);
            case "two-level" -> TwoLevelAllgather.plan(call, tuning);
            case "direct" -> DirectAllgather.plan(call);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Schedule alltoall(String name, Call call) {
        return switch (name) {
            case "bruck" -> BruckAlltoall.plan(call);
            case "pairwise" -> StraightAlltoall.pairwise(call);
            case "direct" -> StraightAlltoall.direct(call);
            default -> throw new IllegalArgumentException(name);
        };
    }
}
