package io.jmpi.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.collectives.Problem.InPlace;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Move;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Rounds;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every algorithm, and the automatic choice, passes the {@link Proof}. */
class SchedulesTest {
    private static final boolean ALL = Boolean.getBoolean("jmpitest.all");
    private static final int SMALL_PIECE_BYTES = 16;

    private final Random random = new Random(4);

    static Stream<Choice> choices() {
        return Choice.all();
    }

    static Stream<Choice> automaticChoices() {
        return Choice.all().filter(Choice::automatic);
    }

    @ParameterizedTest
    @MethodSource("choices")
    void onUpTo17RanksFromEveryRoot(Choice choice) {
        Planner planner = choice.planner(SMALL_PIECE_BYTES);
        boolean rooted = Problem.isRooted(choice.collective());
        int draws = (rooted ? 1 : 2) * (ALL ? 8 : 1);
        for (int size = 1; size <= 17; size++) {
            for (Layout layout : Layout.values()) {
                Hosts hosts = layout.of(size);
                for (int root = 0; root < (rooted ? size : 1); root++) {
                    for (int draw = 0; draw < draws; draw++) {
                        for (int count : new int[] {random.nextInt(2), 2 + random.nextInt(size), 37}) {
                            check(choice, planner, hosts, root, count);
                        }
                    }
                }
            }
        }
    }

    /** Where the work grows with the square of the ranks, the largest sizes are a long form. */
    @ParameterizedTest
    @MethodSource("choices")
    void onUpTo1024Ranks(Choice choice) {
        Planner planner = choice.planner(SMALL_PIECE_BYTES);
        boolean quadratic = switch (choice.collective()) {
            case ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, REDUCE_SCATTER -> true;
            case SCAN, EXSCAN -> choice.algorithm().equals("shared");
            case BARRIER, ALLREDUCE -> choice.algorithm().matches("ring|direct.*");
            case BCAST -> choice.algorithm().equals("scatter-allgather");
            default -> false;
        };
        List<Integer> sizes = ALL || !quadratic ? List.of(33, 100, 255, 1000, 1024) : List.of(33, 100, 128);
        for (int size : sizes) {
            Hosts hosts = (choice.algorithm().equals("shared") ? Layout.ONE_HOST : pick(Layout.values())).of(size);
            int root = Problem.isRooted(choice.collective()) ? random.nextInt(size) : 0;
            boolean isShort =
                    hasBlocks(choice.collective()) || choice.algorithm().equals("direct");
            check(choice, planner, hosts, root, isShort ? 2 : Math.min(size + 3, 131));
        }
    }

    @ParameterizedTest
    @MethodSource("automaticChoices")
    void theAutomaticChoiceForLongData(Choice choice) {
        Planner planner = choice.planner();
        for (Layout layout : Layout.values()) {
            for (int count : new int[] {300, 5000, ALL ? 300_000 : 40_000}) {
                int size = 2 + random.nextInt(8);
                int root = Problem.isRooted(choice.collective()) ? random.nextInt(size) : 0;
                check(choice, planner, layout.of(size), root, hasBlocks(choice.collective()) ? count / size : count);
            }
        }
    }

    /** There the rounds are scattered, and there are more than are in flight. Several draws give calls in place too. */
    @ParameterizedTest
    @EnumSource(names = {"ALLTOALL", "ALLTOALLV"})
    void aPairwiseAlltoallBetweenSwitches(Collective collective) {
        Choice choice = new Choice(collective, "pairwise", false);
        for (int draw = 0; draw < 6; draw++) {
            for (Hosts hosts : List.of(Layout.HOST_EACH.of(34 + draw), Layout.BLOCKS.of(70 + draw))) {
                assertTrue(hosts.count() > 16);
                check(choice, choice.planner(), hosts, 0, 2);
            }
        }
    }

    /** From 64 KiB on, blocks that wrap round the end go as a second message. */
    @ParameterizedTest
    @EnumSource(names = {"ALLGATHER", "ALLGATHERV"})
    void aLongBruckAllgather(Collective collective) {
        Choice choice = new Choice(collective, "bruck", false);
        for (int size : new int[] {2, 3, 6, 7, 8}) {
            check(choice, choice.planner(), Layout.HOST_EACH.of(size), 0, 150_000 / size);
        }
    }

    static Stream<Choice> allreduces() {
        return Choice.all().filter(choice -> choice.collective() == Collective.ALLREDUCE);
    }

    /** Combining p operands takes p - 1 steps, so any more are repeats. */
    @ParameterizedTest
    @MethodSource("allreduces")
    void anAllreduceRepeatsReductionsOnlyIfItMayAndSaysSo(Choice choice) {
        Planner planner = choice.planner();
        for (int size = 1; size <= 9; size++) {
            for (Layout layout : Layout.values()) {
                int count = 1 + random.nextInt(12);
                Problem problem = new Problem(
                        Collective.ALLREDUCE,
                        layout.of(size),
                        0,
                        count,
                        false,
                        pick(InPlace.values()),
                        true,
                        pick(Machine.values()));
                long needed = (size - 1L) * count;
                List<Schedule> usual = Proof.check(planner, problem);
                assertTrue(reductions(usual) == needed || usual.stream().anyMatch(Schedule::repeatsReductions));
                List<Schedule> once = Proof.checkAlgorithm(call -> planner.plan(unrepeatable(call)), problem);
                assertEquals(needed, reductions(once));
            }
        }
    }

    private static Call unrepeatable(Call call) {
        return new Call(
                call.collective(),
                call.rank(),
                call.hosts(),
                0,
                call.count(),
                call.elementBytes(),
                call.inPlace(),
                true,
                false,
                null,
                null,
                call.board());
    }

    private static long reductions(List<Schedule> schedules) {
        return schedules.stream()
                .flatMap(schedule -> schedule.steps().stream())
                .mapToLong(step -> switch (step) {
                    case Step.Reduce reduce -> reduce.into().count();
                    case Step.ReceiveReduce receive -> receive.into().count();
                    case Step.Shared shared -> reductions(shared.rounds());
                    default -> 0;
                })
                .sum();
    }

    private static long reductions(Rounds rounds) {
        long elements = 0;
        for (long piece = 0; piece < rounds.pieces(); piece++) {
            for (Move move : rounds.moves()) {
                if (move instanceof Move.Reduce reduce) {
                    elements += Math.clamp(reduce.reach() - piece * rounds.stride(), 0, reduce.count());
                }
            }
        }
        return elements;
    }

    private static boolean hasBlocks(Collective collective) {
        return collective.label().matches(".*(gather|scatter|alltoall).*");
    }

    private void check(Choice choice, Planner planner, Hosts hosts, int root, int count) {
        Collective collective = choice.collective();
        boolean uneven = collective == Collective.REDUCE_SCATTER && random.nextBoolean();
        Machine machine = pick(Machine.values());
        Proof.check(
                planner, new Problem(collective, hosts, root, count, uneven, pick(InPlace.values()), true, machine));
        if (Problem.reduces(collective)) {
            Problem ordered =
                    new Problem(collective, hosts, root, count, uneven, pick(InPlace.values()), false, machine);
            try {
                Proof.check(planner, ordered);
            } catch (MpiException refusal) {
                assertFalse(choice.automatic(), refusal::getMessage);
                assertEquals(ErrorClass.OP, refusal.errorClass());
                for (int rank = 0; rank < hosts.ranks(); rank++) {
                    assertRefused(planner, ordered, rank);
                }
            }
        }
    }

    /** A rank that did not refuse would wait for those that did. */
    private static void assertRefused(Planner planner, Problem problem, int rank) {
        assertThrows(MpiException.class, () -> planner.plan(problem.call(rank)));
    }

    private <T> T pick(T[] values) {
        return values[random.nextInt(values.length)];
    }
}
