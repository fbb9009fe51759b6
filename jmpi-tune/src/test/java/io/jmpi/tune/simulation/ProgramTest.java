package io.jmpi.tune.simulation;

import static io.jmpi.core.schedule.Step.SendProtocol.READY;
import static io.jmpi.core.schedule.Step.SendProtocol.STANDARD;
import static io.jmpi.core.schedule.Step.SendProtocol.SYNCHRONOUS;
import static io.jmpi.tune.simulation.Action.BLOCKING;
import static io.jmpi.tune.simulation.Networks.BYTE;
import static io.jmpi.tune.simulation.Networks.EAGER_LIMIT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import io.jmpi.core.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Protocols, matching and waiting, between ranks that are two hops apart. */
class ProgramTest {
    private static final double LATENCY = 2e-6;
    private static final double EXACT = 1e-12;

    private final Network network = Networks.network("ring:8", false, LATENCY / 2);

    private void assertEnds(double sender, double receiver, List<Action> sending, List<Action> receiving) {
        Prediction result = Networks.run(network, List.of(sending, List.of(), receiving));
        assertEquals(sender, result.rankSeconds().get(0), EXACT);
        assertEquals(receiver, result.rankSeconds().get(2), EXACT);
    }

    private static List<Action> send(long bytes, Step.SendProtocol protocol) {
        return List.of(new Action.Send(BLOCKING, 0, 2, 0, bytes, protocol, List.of()));
    }

    private static List<Action> receiveAt(double time) {
        return List.of(new Action.Compute(time), new Action.Receive(BLOCKING, 0, 0, 0));
    }

    @Test
    void onlyAHandshakeWaitsForTheReceiver() {
        double eager = EAGER_LIMIT * BYTE;
        double longer = eager + BYTE;
        assertEnds(eager, eager + LATENCY, send(EAGER_LIMIT, STANDARD), receiveAt(0));
        assertEnds(eager, 1, send(EAGER_LIMIT, STANDARD), receiveAt(1));
        assertEnds(longer, longer + LATENCY, send(EAGER_LIMIT + 1, READY), receiveAt(0));
        assertEnds(2 * LATENCY + longer, 3 * LATENCY + longer, send(EAGER_LIMIT + 1, STANDARD), receiveAt(0));
        assertEnds(1 + LATENCY, 1 + 2 * LATENCY, send(0, SYNCHRONOUS), receiveAt(1));
    }

    @Test
    void aConnectionSendsInTurnAndReceivesMatchByContextAndTag() {
        List<Action> sending = List.of(
                new Action.Send(0, 0, 2, 5, 1000),
                new Action.Send(1, 1, 2, 6, 1000),
                new Action.Send(2, 0, 2, 6, 1000));
        double each = 1000 * BYTE;
        assertEnds(3 * each, each + LATENCY, sending, List.of(new Action.Receive(BLOCKING, 0, 0, 5)));
        assertEnds(3 * each, 2 * each + LATENCY, sending, List.of(new Action.Receive(BLOCKING, 1, 0, 6)));
        assertEnds(3 * each, 3 * each + LATENCY, sending, List.of(new Action.Receive(BLOCKING, 0, 0, 6)));
    }

    @Test
    void aNonblockingCollectiveOfSomeRanksOverlapsComputation() {
        Schedule.Builder root = new Schedule.Builder();
        root.await(root.send(0, Slice.output(0, 1000)));
        Schedule.Builder leaf = new Schedule.Builder();
        leaf.receive(1, Slice.output(0, 1000));
        List<Integer> members = List.of(2, 0);
        assertEnds(
                8000 * BYTE + 1,
                8000 * BYTE + LATENCY + 1,
                List.of(new Action.Collective(BLOCKING, 3, members, root.build("pair"), 8), new Action.Compute(1)),
                List.of(
                        new Action.Collective(7, 3, members, leaf.build("pair"), 8),
                        new Action.Compute(5000 * BYTE),
                        new Action.Wait(7),
                        new Action.Compute(1)));
    }

    @Test
    void ranksOfOneRouterPayOverheadAndTheMemoryRate() {
        Network shared = new Network(Networks.topology("ring:4", 2), Routing.BALANCED, false, Networks.costs(1, 1e-3));
        Prediction result = Networks.run(
                shared,
                List.of(
                        List.of(new Action.Send(0, 0, 1, 0, 1000), new Action.Send(1, 0, 1, 0, 1000)),
                        List.of(new Action.Receive(0, 0, 0, 0), new Action.Receive(1, 0, 0, 0))));
        assertEquals(2e-3 + 100 * BYTE, result.seconds(), EXACT);
    }

    /** Both messages have long arrived. One comes from the same router, and the other is combined. */
    @Test
    void aReceiverPaysForEachMessageOnceItWaits() {
        Costs costs = new Costs(0, 1 / BYTE, 1 / BYTE, 5e-3, 3e-3, 1e-3, 1e6, EAGER_LIMIT, 0, false);
        Prediction result = Networks.run(
                new Network(Networks.topology("ring:4", 2), Routing.BALANCED, false, costs),
                List.of(
                        List.of(
                                new Action.Receive(0, 0, 1, 0),
                                new Action.Receive(1, 0, 2, 0, 500),
                                new Action.Compute(1),
                                new Action.Wait(1),
                                new Action.Wait(1)),
                        List.of(new Action.Send(0, 0, 0, 0, 500)),
                        List.of(new Action.Send(0, 0, 0, 0, 500))));
        assertEquals(1 + 1e-3 + 3e-3 + 500e-6, result.rankSeconds().get(0), EXACT);
        assertEquals(1e-3 + 500 * BYTE, result.rankSeconds().get(1), EXACT);
        assertEquals(5e-3 + 500 * BYTE, result.rankSeconds().get(2), EXACT);
    }

    @Test
    void aDeadlockIsNamed() {
        List<List<Action>> programs = List.of(send(0, SYNCHRONOUS), List.of(), List.of());
        assertEquals(
                "the ranks deadlock: rank 0 waits for a send to rank 2 with tag 0",
                assertThrows(IllegalArgumentException.class, () -> Networks.run(network, programs))
                        .getMessage());
    }

    @Test
    void everyCollectiveGivesOneResultOnAnyThread() {
        Network shared = new Network(Networks.topology("petersen", 2), Routing.UP_DOWN, false, network.costs());
        Mapping mapping = Mapping.random(shared.topology(), 17, 1);
        for (Collective collective : PlannedCollective.OPERATIONS) {
            PlannedCollective planned =
                    new PlannedCollective(new Settings(Map.of(), Map.of()), collective, 1 << 20, mapping.hosts(shared));
            Prediction first = planned.simulate(shared, mapping);
            IntStream.range(0, 4).parallel().forEach(_ -> assertEquals(first, planned.simulate(shared, mapping)));
        }
    }

    @Test
    void cyclicMappingDealsRanksToRouters() {
        assertEquals(
                List.of(0, 2, 4, 6, 1),
                Mapping.cyclic(Networks.topology("ring:4", 2), 5).cpus());
    }
}
