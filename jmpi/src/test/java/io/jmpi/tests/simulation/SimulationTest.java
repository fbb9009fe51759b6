package io.jmpi.tests.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.collectives.Catalogue;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Protocol;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Board;
import io.jmpi.tests.support.Requires;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real engines on seeded threads and networks. {@code -Djmpitest.seed=N} replays one seed. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SimulationTest {
    private static final int SHORT_SEEDS = 500;
    private static final int LONG_SEEDS = 10_000;

    @BeforeAll
    static void assertionsAreOn() {
        for (Class<?> floor : List.of(Protocol.class, Engine.class, Execution.class, Communicator.class, Board.class)) {
            assertTrue(floor.desiredAssertionStatus(), "the simulation needs -ea, which is off for " + floor);
        }
    }

    @Test
    void seedsPass() {
        Long seed = Long.getLong("jmpitest.seed");
        if (seed == null) {
            passAndReachEverything(SHORT_SEEDS);
        } else {
            Simulation.of(seed, Mutation.NONE).trace.forEach(System.out::println);
        }
    }

    @Test
    void tenThousandSeedsPass() {
        Requires.longForms();
        passAndReachEverything(LONG_SEEDS);
    }

    private static void passAndReachEverything(int seeds) {
        Set<String> unreached = new TreeSet<>(
                List.of("EAGER", "MORE", "ANNOUNCE", "CLEAR", "DATA", "DONE", "CREDIT", "CANCEL", "CANCELLED"));
        unreached.addAll(List.of("RECALL", "RETURN"));
        unreached.addAll(List.of("full queue", "pulled", "pull refused", "pull failed", "sender told", "peer lost"));
        unreached.addAll(List.of("ssend", "probe", "claim", "send cancelled", "receive cancelled", "error"));
        unreached.addAll(
                List.of("blocking send", "blocking ssend", "blocking recv", "blocking probe", "blocking claim"));
        unreached.addAll(List.of("sendrecv", "await", "awaitAny", "timed out", "own operator", "long collective"));
        unreached.addAll(List.of("sleep", "unpark", "helper woken", "backlog retried", "second thread", "left"));
        unreached.addAll(List.of("progress on-demand", "progress dedicated", "progress none"));
        unreached.addAll(List.of("platform threads", "virtual threads", "shared memory"));
        unreached.addAll(
                List.of("computing beside a send", "computing beside a receive", "computing beside a collective"));
        unreached.addAll(List.of("sleep on a board", "sleep in a repeat on a board", "root far ahead"));
        unreached.addAll(List.of("data packet", "credit packet", "window full", "goodbye"));
        unreached.addAll(List.of("message taken", "pieces out", "pieces taken"));
        for (Collective collective : Collective.values()) {
            unreached.add(collective.label() + " on a board");
            Catalogue.names(collective).forEach(name -> unreached.add(collective.label() + " by " + name));
            unreached.add("blocking " + collective.label() + " by "
                    + Catalogue.names(collective).getFirst());
        }
        for (int seed = 0; seed < seeds; seed++) {
            unreached.removeAll(Simulation.of(seed, Mutation.NONE).reached);
        }
        assertEquals(Set.of(), unreached, "what no seed reached");
    }

    @Test
    void aSeedGivesTheSameTraceTwice() {
        for (int seed = 0; seed < 20; seed++) {
            List<Run.Event> trace = Simulation.of(seed, Mutation.NONE).trace;
            assertNotEquals(trace, Simulation.of(seed + 1, Mutation.NONE).trace);
            assertEquals(trace, Simulation.of(seed, Mutation.NONE).trace, "seed " + seed);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SWAP_MESSAGES, was overtaken",
        "SWAP_PIECES, wrong data",
        "REPEAT_PIECE, piece",
        "FLIP_BIT, wrong data",
        "DROP_CREDIT, bytes of credit",
        "DROP_CLEAR, hangs",
        "DROP_DONE, hangs",
        "DROP_CANCELLED, hangs",
        "SHORT_TRANSFER, wrong data",
        "IGNORE_REVOCATION, wrong data",
        "HIDE_DEATH, hangs",
        "LOSE_WAKE, a wake-up was lost",
        "LOSE_UNPARK, a wake-up was lost",
        "IGNORE_URGENCY, hangs in computing",
        "DAMAGE_POST, wrong data",
        "LOSE_NETWORK_CREDIT, hangs"
    })
    void aBrokenProtocolIsCaughtAndItsSeedReplays(Mutation mutation, String symptom) {
        Breaks.requireCaught(Simulation::of, mutation, symptom);
    }
}
