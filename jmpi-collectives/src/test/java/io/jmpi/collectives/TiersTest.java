package io.jmpi.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.collectives.Problem.InPlace;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Move;
import io.jmpi.core.schedule.Place;
import io.jmpi.core.schedule.Rounds;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a made-up host of 128 ranks, the default algorithms follow its caches and NUMA nodes. */
class TiersTest {
    private static final int RANKS = 128;

    private static List<Rounds> plan(Collective collective, Machine machine, int count) {
        int root = Problem.isRooted(collective) ? 37 : 0;
        Problem problem =
                new Problem(collective, Layout.ONE_HOST.of(RANKS), root, count, false, InPlace.NOWHERE, true, machine);
        List<Schedule> schedules = Proof.check(new Choice(collective, "auto", true).planner(), problem);
        return schedules.stream()
                .map(schedule -> ((Step.Shared) schedule.steps().getFirst()).rounds())
                .toList();
    }

    /** In the last column, how often all the data must cross between nodes. */
    @ParameterizedTest
    @CsvSource({
        "BCAST, ALTERNATING, 1, 1",
        "BCAST, ALTERNATING, 8192, 1",
        "BCAST, CHIPLETS, 8192, 7",
        "REDUCE, ALTERNATING, 1, 1",
        "ALLREDUCE, ALTERNATING, 1, 2",
        "ALLREDUCE, ALTERNATING, 4096, 2",
        "ALLREDUCE, CHIPLETS, 4096, 14"
    })
    void dataCrossesBetweenNodesNoMoreThanItMust(Collective collective, Machine machine, int count, int crossings) {
        List<Rounds> plans = plan(collective, machine, count);
        long elements = 0;
        for (int rank = 0; rank < RANKS; rank++) {
            for (Move move : plans.get(rank).moves()) {
                long pieces = plans.get(rank).pieces();
                if (move instanceof Move.Copy copy) {
                    elements += pieces * copy.count() * crossing(machine, rank, copy.from());
                } else if (move instanceof Move.Reduce reduce) {
                    elements += pieces
                            * reduce.count()
                            * (crossing(machine, rank, reduce.left()) + crossing(machine, rank, reduce.right()));
                }
            }
        }
        assertEquals((long) crossings * count, elements);
    }

    private static int crossing(Machine machine, int reader, Place place) {
        return place.area() == Place.Area.POST && machine.node(place.peer()) != machine.node(reader) ? 1 : 0;
    }

    @ParameterizedTest
    @CsvSource({"BARRIER, UNBOUND", "BARRIER, CHIPLETS", "ALLREDUCE, ALTERNATING", "REDUCE, CHIPLETS", "BCAST, UNBOUND"
    })
    void withShortDataNoRankWaitsForManyPosts(Collective collective, Machine machine) {
        for (Rounds rounds : plan(collective, machine, 1)) {
            long waits =
                    rounds.moves().stream().filter(Move.Await.class::isInstance).count();
            assertTrue(waits <= 16, waits + " waits");
        }
    }
}
