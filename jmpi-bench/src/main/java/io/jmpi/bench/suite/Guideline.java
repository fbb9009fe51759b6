package io.jmpi.bench.suite;

import static io.jmpi.bench.suite.CollectiveCall.ALLGATHER;
import static io.jmpi.bench.suite.CollectiveCall.ALLGATHERV;
import static io.jmpi.bench.suite.CollectiveCall.ALLREDUCE;
import static io.jmpi.bench.suite.CollectiveCall.ALLTOALL;
import static io.jmpi.bench.suite.CollectiveCall.ALLTOALLV;
import static io.jmpi.bench.suite.CollectiveCall.BCAST;
import static io.jmpi.bench.suite.CollectiveCall.GATHER;
import static io.jmpi.bench.suite.CollectiveCall.GATHERV;
import static io.jmpi.bench.suite.CollectiveCall.REDUCE;
import static io.jmpi.bench.suite.CollectiveCall.REDUCE_SCATTER;
import static io.jmpi.bench.suite.CollectiveCall.REDUCE_SCATTERV;
import static io.jmpi.bench.suite.CollectiveCall.SCATTER;
import static io.jmpi.bench.suite.CollectiveCall.SCATTERV;

import io.jmpi.bench.result.Measurement;
import java.util.List;
import java.util.stream.Collectors;

/** A rule of Träff and Hunold: a collective is no slower than others that together could do its work. */
record Guideline(CollectiveCall call, List<CollectiveCall> substitute) implements Definition.Series {
    /** The ratio of the medians up to which a guideline passes. */
    private static final double TOLERANCE = 1.25;

    static Definition definition() {
        return new Definition(
                "guidelines",
                "time of the left side over that of the right; passes up to " + TOLERANCE,
                new Sweep(List.of(8, 16 << 10, 512 << 10), false, true),
                "",
                List.of(
                        of(ALLREDUCE, REDUCE, BCAST),
                        of(ALLREDUCE, REDUCE_SCATTER, ALLGATHER),
                        of(BCAST, SCATTER, ALLGATHER),
                        of(ALLGATHER, GATHER, BCAST),
                        of(ALLGATHER, ALLTOALL),
                        of(REDUCE, ALLREDUCE),
                        of(GATHER, ALLGATHER),
                        of(SCATTER, BCAST),
                        of(GATHER, GATHERV),
                        of(SCATTER, SCATTERV),
                        of(ALLGATHER, ALLGATHERV),
                        of(ALLTOALL, ALLTOALLV),
                        of(REDUCE_SCATTER, REDUCE_SCATTERV)));
    }

    private static Guideline of(CollectiveCall call, CollectiveCall... substitute) {
        return new Guideline(call, List.of(substitute));
    }

    @Override
    public List<Measurement> measure(Point point, Sampler sampler) {
        try (Point other = new Point(point.world, point.benchmark, point.memory, point.bytes, point.validated)) {
            Timing left = timing(point, List.of(call));
            Timing right = timing(other, substitute);
            sampler.measure(List.of(point, other), List.of(left, right));
            double ratio = left.medianMicros() / right.medianMicros();
            String rule = call.label() + " <= "
                    + substitute.stream().map(CollectiveCall::label).collect(Collectors.joining(" + "));
            return List.of(left.toMeasurement(point, rule, ratio, "ratio", ratio <= TOLERANCE));
        }
    }

    /** The size is that of a block, so a vector is as long as all ranks' blocks. */
    private static Timing timing(Point point, List<CollectiveCall> calls) {
        Runnable[] steps = calls.stream()
                .map(step -> step.prepare(point, step.hasBlocks() ? point.count : point.count * point.ranks))
                .toArray(Runnable[]::new);
        return new Timing(Kernel.single(1, Kernel.repeating(() -> {
            for (Runnable step : steps) {
                step.run();
            }
        })));
    }
}
