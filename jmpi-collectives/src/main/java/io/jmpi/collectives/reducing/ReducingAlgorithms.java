package io.jmpi.collectives.reducing;

import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import java.util.List;

/** The algorithms of the operations that combine data, by name. All but the circulant reduce-scatter keep rank order where it matters. */
public final class ReducingAlgorithms {
    private ReducingAlgorithms() {}

    public static List<String> names(Collective collective) {
        return switch (collective) {
            case REDUCE -> List.of("binomial", "k-nomial", "rabenseifner", "two-level", "direct");
            case ALLREDUCE ->
                List.of(
                        "recursive-doubling",
                        "rabenseifner",
                        "ring",
                        "reduce-bcast",
                        "star",
                        "two-level",
                        "direct",
                        "direct-blocks",
                        "circulant");
            case REDUCE_SCATTER -> List.of("recursive-halving", "ring", "pairwise", "circulant", "direct");
            case SCAN, EXSCAN -> List.of("recursive-doubling", "linear");
            default -> List.of();
        };
    }

    public static Schedule plan(String name, Call call, Tuning tuning) {
        Draft draft = new Draft(call);
        switch (call.collective()) {
            case REDUCE -> reduce(name, draft, tuning);
            case ALLREDUCE -> allreduce(name, draft, tuning);
            case REDUCE_SCATTER -> reduceScatter(name, draft);
            case SCAN -> scan(name, draft);
            case EXSCAN -> exscan(name, draft);
            default -> throw unknown(name, draft);
        }
        return draft.steps.build(name);
    }

    private static void reduce(String name, Draft draft, Tuning tuning) {
        switch (name) {
            case "binomial" -> TreeReduce.plan(draft, 2);
            case "k-nomial" -> TreeReduce.plan(draft, tuning.radix());
            case "rabenseifner" -> RabenseifnerReduce.plan(draft);
            case "two-level" -> TwoLevelReduce.plan(draft, tuning);
            case "direct" -> TreeReduce.plan(draft, draft.call.size());
            default -> throw unknown(name, draft);
        }
    }

    private static void allreduce(String name, Draft draft, Tuning tuning) {
        switch (name) {
            case "recursive-doubling" -> RecursiveDoublingAllreduce.plan(draft);
            case "rabenseifner" -> RabenseifnerAllreduce.plan(draft);
            case "ring" -> RingAllreduce.plan(draft);
            case "reduce-bcast" -> ReduceBcastAllreduce.plan(draft, 2);
            case "star" -> ReduceBcastAllreduce.plan(draft, draft.call.size());
            case "two-level" -> TwoLevelAllreduce.plan(draft, tuning);
            case "direct" -> DirectAllreduce.plan(draft);
            case "circulant" -> Circulant.allreduce(draft);
            case "direct-blocks" -> DirectBlocksAllreduce.plan(draft);
            default -> throw unknown(name, draft);
        }
    }

    private static void reduceScatter(String name, Draft draft) {
        switch (name) {
            case "recursive-halving" -> RecursiveHalvingReduceScatter.plan(draft);
            case "ring" -> RingReduceScatter.plan(draft);
            case "pairwise" -> PairwiseReduceScatter.plan(draft);
            case "circulant" -> Circulant.reduceScatter(draft);
            case "direct" -> DirectReduceScatter.plan(draft);
            default -> throw unknown(name, draft);
        }
    }

    private static void scan(String name, Draft draft) {
        switch (name) {
            case "recursive-doubling" -> RecursiveDoublingScan.inclusive(draft);
            case "linear" -> LinearScan.inclusive(draft);
            default -> throw unknown(name, draft);
        }
    }

    private static void exscan(String name, Draft draft) {
        switch (name) {
            case "recursive-doubling" -> RecursiveDoublingScan.exclusive(draft);
            case "linear" -> LinearScan.exclusive(draft);
            default -> throw unknown(name, draft);
        }
    }

    private static IllegalArgumentException unknown(String name, Draft draft) {
        return new IllegalArgumentException(draft.call.collective().label() + " has no algorithm " + name);
    }
}
