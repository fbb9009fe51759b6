package io.jmpi.collectives;

import static io.jmpi.collectives.Region.require;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs all ranks' schedules for a problem, and compares each output element with the collective's definition. */
final class Proof {
    private final Problem problem;
    private final List<Call> calls;
    private final List<Region> outputs = new ArrayList<>();

    /** For each element, the combination over the ranks that have been folded in so far. */
    private final List<Term> reference = new ArrayList<>();

    private Proof(Problem problem) {
        this.problem = problem;
        calls = IntStream.range(0, problem.size()).mapToObj(problem::call).toList();
    }

    /** Returns the schedules, by rank. */
    static List<Schedule> check(Planner planner, Problem problem) {
        return checkAlgorithm(planner::plan, problem);
    }

    static List<Schedule> checkAlgorithm(Function<Call, Schedule> algorithm, Problem problem) {
        Proof proof = new Proof(problem);
        List<Schedule> schedules = proof.calls.stream().map(algorithm).toList();
        try {
            proof.run(schedules);
        } catch (AssertionError fault) {
            throw new AssertionError(
                    schedules.getFirst().algorithm() + ": " + fault.getMessage() + " in " + problem, fault);
        }
        return schedules;
    }

    private void run(List<Schedule> schedules) {
        boolean barrier = problem.collective() == Collective.BARRIER;
        boolean needsClocks = barrier
                || schedules.stream()
                        .flatMap(schedule -> schedule.steps().stream())
                        .anyMatch(step -> SimulatedRank.uses(step, Step.SendProtocol.READY));
        List<SimulatedRank> ranks = new ArrayList<>();
        for (Call call : calls) {
            Schedule schedule = schedules.get(call.rank());
            ranks.add(prepare(call, schedule, needsClocks ? calls.size() : 0));
        }
        SimulatedRank.runAll(ranks);
        for (Call call : calls) {
            checkOutput(call);
            int first = call.hosts().ranksOn(call.hosts().hostOf(call.rank()))[0];
            require(
                    ranks.get(call.rank()).sheet.round()
                            == ranks.get(first).sheet.round(),
                    "ranks end in different rounds");
            for (int other = 0; barrier && other < calls.size(); other++) {
                require(ranks.get(call.rank()).hasHeardFrom(other), "a rank can leave before another has entered");
            }
        }
    }

    private SimulatedRank prepare(Call call, Schedule schedule, int clockLength) {
        List<Slice> in = inputBlocks(call);
        List<Slice> out = outputBlocks(call);
        Region input = new Region(end(in));
        Region output = new Region(end(out));
        if (call.inPlace()) {
            switch (call.collective()) {
                case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> input = part(output, out.get(call.rank()));
                case SCATTER, SCATTERV, REDUCE_SCATTER -> output = part(input, in.get(call.rank()));
                default -> output = input;
            }
        }
        boolean leftAlone = call.collective() == Collective.EXSCAN && call.rank() == 0;
        for (Slice block : leftAlone ? List.<Slice>of() : out) {
            part(output, block).allowWrites();
        }
        boolean bcastRoot = call.collective() == Collective.BCAST && call.rank() == call.root();
        for (Slice block : bcastRoot ? out : in) {
            for (int i = (int) block.offset(); i < block.offset() + block.count(); i++) {
                (bcastRoot ? output : input).set(i, Term.of(call.rank(), i));
            }
        }
        if (bcastRoot) {
            output = readOnlyCopy(output);
        }
        outputs.add(output);
        return new SimulatedRank(call, schedule, input, output, clockLength);
    }

    private static Region readOnlyCopy(Region region) {
        Region copy = new Region(region.count);
        copy.copy(region);
        return copy;
    }

    private static List<Slice> inputBlocks(Call call) {
        return switch (call.collective()) {
            case BARRIER, BCAST -> List.of();
            case SCATTER, SCATTERV -> call.rank() == call.root() ? each(call, call::inputBlock) : List.of();
            case ALLTOALL, ALLTOALLV, REDUCE_SCATTER -> each(call, call::inputBlock);
            default -> List.of(Slice.input(0, call.count()));
        };
    }

    private static List<Slice> outputBlocks(Call call) {
        boolean isRoot = call.rank() == call.root();
        return switch (call.collective()) {
            case BARRIER -> List.of();
            case REDUCE -> isRoot ? List.of(Slice.output(0, call.count())) : List.of();
            case GATHER, GATHERV -> isRoot ? each(call, call::outputBlock) : List.of();
            case ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV -> each(call, call::outputBlock);
            case REDUCE_SCATTER ->
                List.of(Slice.output(0, call.inputBlock(call.rank()).count()));
            default -> List.of(Slice.output(0, call.count()));
        };
    }

    private void checkOutput(Call call) {
        if (call.collective() == Collective.EXSCAN && call.rank() == 0) {
            return;
        }
        List<Slice> blocks = outputBlocks(call);
        for (int block = 0; block < blocks.size(); block++) {
            Region values = part(outputs.get(call.rank()), blocks.get(block));
            for (int i = 0; i < values.count; i++) {
                Term expected = expected(call, block, i);
                Term actual = values.get(i);
                if (actual == null || !actual.means(expected, problem.commutative())) {
                    throw new AssertionError(
                            "wrong result: rank " + call.rank() + " has " + actual + ", not " + expected);
                }
                require(
                        call.collective() != Collective.ALLREDUCE
                                || actual.shape() == outputs.getFirst().get(i).shape(),
                        "ranks combine in different orders");
            }
        }
    }

    private Term expected(Call call, int block, int index) {
        int rank = call.rank();
        return switch (call.collective()) {
            case BARRIER, BCAST -> Term.of(call.root(), index);
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> Term.of(block, index);
            case SCATTER, SCATTERV -> addressed(call.root(), rank, index);
            case ALLTOALL, ALLTOALLV -> addressed(block, rank, index);
            case REDUCE, ALLREDUCE -> combined(call.size(), index);
            case REDUCE_SCATTER ->
                combined(call.size(), (int) call.inputBlock(rank).offset() + index);
            case SCAN -> combined(rank + 1, index);
            case EXSCAN -> combined(rank, index);
        };
    }

    private Term addressed(int from, int to, int index) {
        return Term.of(from, calls.get(from).inputBlock(to).offset() + index);
    }

    /** Ranks are checked in order, so {@code ranks} never shrinks for an element. */
    private Term combined(int ranks, int element) {
        while (reference.size() <= element) {
            reference.add(Term.of(0, reference.size()));
        }
        Term term = reference.get(element);
        while (term.operands() < ranks) {
            term = term.combine(Term.of(term.operands(), element));
        }
        reference.set(element, term);
        return term;
    }

    private static List<Slice> each(Call call, IntFunction<Slice> block) {
        return IntStream.range(0, call.size()).mapToObj(block).toList();
    }

    private static long end(List<Slice> blocks) {
        return blocks.stream()
                .mapToLong(block -> block.offset() + block.count())
                .max()
                .orElse(0);
    }

    private static Region part(Region region, Slice slice) {
        return region.part(slice.offset(), slice.count());
    }
}
