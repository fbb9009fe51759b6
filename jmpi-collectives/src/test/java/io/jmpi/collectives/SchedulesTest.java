package io.jmpi.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.collectives.SimulatedRank.Range;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every algorithm delivers, without deadlock, on any ranks and root. Element i of rank r's input is "r:i". */
class SchedulesTest {
    private static final List<IntPredicate> RANKS_IN_PLACE = List.of(_ -> false, _ -> true, rank -> rank % 2 == 0);

    static Stream<Arguments> algorithms() {
        return Stream.of(
                algorithm(Collective.BARRIER, "dissemination", DisseminationBarrier::plan),
                algorithm(Collective.BCAST, "binomial", BinomialBcast::plan),
                algorithm(Collective.BCAST, "scatter-allgather", ScatterAllgatherBcast::plan),
                algorithm(Collective.REDUCE, "binomial", BinomialReduce::plan),
                algorithm(Collective.ALLREDUCE, "recursive-doubling", RecursiveDoublingAllreduce::plan),
                algorithm(Collective.ALLREDUCE, "rabenseifner", RabenseifnerAllreduce::plan),
                algorithm(Collective.GATHER, "linear", LinearGather::plan),
                algorithm(Collective.SCATTER, "linear", LinearScatter::plan),
                algorithm(Collective.ALLGATHER, "ring", RingAllgather::plan),
                algorithm(Collective.ALLTOALL, "pairwise", PairwiseAlltoall::plan));
    }

    private static Arguments algorithm(Collective collective, String name, Planner planner) {
        return Arguments.of(collective, Named.of(name, planner));
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void delivers(Collective collective, Planner planner) {
        boolean rooted = List.of(Collective.BCAST, Collective.REDUCE, Collective.GATHER, Collective.SCATTER)
                .contains(collective);
        for (int size = 1; size <= 18; size++) {
            for (int root = 0; root < (rooted ? size : 1); root++) {
                for (int count : new int[] {0, 1, 19}) {
                    for (IntPredicate inPlace : RANKS_IN_PLACE) {
                        check(planner, new Call(collective, 0, size, root, count, 1, false, false), inPlace);
                        if (collective == Collective.REDUCE) {
                            check(planner, new Call(collective, 0, size, root, count, 1, false, true), inPlace);
                        }
                    }
                }
            }
        }
    }

    private static void check(Planner planner, Call job, IntPredicate inPlace) {
        List<SimulatedRank> ranks = new ArrayList<>();
        List<Range> outputs = new ArrayList<>();
        for (int rank = 0; rank < job.size(); rank++) {
            Range input = Range.of(inputCount(job, rank));
            Range output = Range.of(expected(job, rank).size());
            boolean shared = inPlace.test(rank) && input.count() > 0 && output.count() > 0;
            long ownBlock = input.count() == output.count() ? 0 : rank * job.count();
            if (shared && input.count() <= output.count()) {
                input = output.part(ownBlock, input.count());
            } else if (shared) {
                output = input.part(ownBlock, output.count());
            }
            Range filled = job.collective() == Collective.BCAST && rank == job.root() ? output : input;
            for (int i = 0; i < filled.count(); i++) {
                filled.values().set(i, rank + ":" + i);
            }
            Call call =
                    new Call(job.collective(), rank, job.size(), job.root(), job.count(), 1, shared, job.commutative());
            ranks.add(new SimulatedRank(rank, planner.plan(call), input, output));
            outputs.add(output);
        }

        SimulatedRank.runAll(ranks);

        for (int rank = 0; rank < job.size(); rank++) {
            List<String> values = outputs.get(rank).values();
            List<String> unbracketed = values.stream()
                    .map(value -> value.replace("(", "").replace(")", ""))
                    .toList();
            assertEquals(expected(job, rank), unbracketed, job + " on rank " + rank);
            if (job.collective() == Collective.ALLREDUCE) {
                assertEquals(outputs.get(0).values(), values, "the same bits need the same brackets");
            }
        }
    }

    private static int inputCount(Call job, int rank) {
        int blocks = switch (job.collective()) {
            case BARRIER, BCAST -> 0;
            case REDUCE, ALLREDUCE, GATHER, ALLGATHER -> 1;
            case SCATTER -> rank == job.root() ? job.size() : 0;
            case ALLTOALL -> job.size();
        };
        return blocks * (int) job.count();
    }

    private static List<String> expected(Call job, int rank) {
        int count = (int) job.count();
        IntStream block = IntStream.range(0, count);
        IntStream all = IntStream.range(0, count * job.size());
        Stream<String> values = switch (job.collective()) {
            case BARRIER -> Stream.of();
            case BCAST -> block.mapToObj(i -> job.root() + ":" + i);
            case REDUCE, ALLREDUCE -> block.mapToObj(i -> reduced(job, i));
            case GATHER, ALLGATHER -> all.mapToObj(i -> i / count + ":" + i % count);
            case SCATTER -> block.mapToObj(i -> job.root() + ":" + (rank * count + i));
            case ALLTOALL -> all.mapToObj(i -> i / count + ":" + (rank * count + i % count));
        };
        boolean rootOnly = job.collective() == Collective.REDUCE || job.collective() == Collective.GATHER;
        return rootOnly && rank != job.root() ? List.of() : values.toList();
    }

    /** In rank order; a commutative operator lets the order start at the root. */
    private static String reduced(Call job, int element) {
        int first = job.commutative() ? job.root() : 0;
        return String.join(
                " ",
                IntStream.range(first, first + job.size())
                        .mapToObj(rank -> rank % job.size() + ":" + element)
                        .toList());
    }
}
