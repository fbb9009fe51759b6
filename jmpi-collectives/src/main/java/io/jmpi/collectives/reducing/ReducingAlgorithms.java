package io.jmpi.collectives.reducing;

import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import java.util.List;

/** The algorithms of the operations that combine data, by name. */
public final class ReducingAlgorithms {
    private ReducingAlgorithms() {}

    public static List<String> names(Collective collective) {
        return switch (collective) {
            case REDUCE -> List.of("binomial");
            case ALLREDUCE -> List.of("recursive-doubling", "rabenseifner");
            default -> List.of();
        };
    }

    public static Schedule plan(String name, Call call, Tuning tuning) {
        return switch (name) {
            case "binomial" -> BinomialReduce.plan(call);
            case "recursive-doubling" -> RecursiveDoublingAllreduce.plan(call).preferringBoard();
            case "rabenseifner" -> RabenseifnerAllreduce.plan(call);
            default -> throw new IllegalArgumentException(name);
        };
    }
}
