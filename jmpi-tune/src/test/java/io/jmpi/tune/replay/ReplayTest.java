package io.jmpi.tune.replay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Settings;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.Prediction;
import io.jmpi.tune.simulation.Routing;
import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.TraceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replays of made-up traces on one switch with no latency, where a megabyte takes a second. */
class ReplayTest {
    private static final long MB = 1_000_000;
    private static final double CLOSE = 1e-4;

    private static Prediction replay(Script script, double scale, Map<String, String> settings) throws IOException {
        Topology topology = Topologies.of("fattree:4,1", 1, List.of());
        Network network = new Network(topology, Routing.BALANCED, false, new Costs(0, 1e6, 1e9, 0, 1000));
        Recording recording = new Recording(script);
        return recording.replay(
                network, Mapping.block(topology, recording.ranks()), new Settings(settings, Map.of()), scale);
    }

    private static Prediction replay(Script script) throws IOException {
        return replay(script, 1, Map.of());
    }

    @Test
    void aCrowdedJobIsReplayedAsSuchUnlessItIsSpreadOut(@TempDir Path folder) throws IOException {
        // Up to 64 ranks of one host have the same barrier either way.
        int ranks = Math.max(65, Runtime.getRuntime().availableProcessors() + 1);
        Mpi.runThreads(ranks, Map.of("jmpi.trace", folder.toString()), Comm::barrier);
        Recording recording = new Recording(TraceFiles.open(folder));
        long tree = 2L * (ranks - 1);
        assertEquals(tree, messages(recording, ranks));
        assertTrue(messages(recording, 1) > tree);
    }

    private static long messages(Recording recording, int cpusPerRouter) throws IOException {
        Topology topology = Topologies.of("fattree:" + recording.ranks() + ",1", cpusPerRouter, List.of());
        Network network = new Network(topology, Routing.BALANCED, false, new Costs(0, 1e6, 1e9, 0, 1000));
        return recording
                .replay(network, Mapping.block(topology, recording.ranks()), new Settings(Map.of(), Map.of()), 0)
                .messages();
    }

    @Test
    void computationIsScaledAndMessagesAreNot() throws IOException {
        Script script = new Script(2).compute(0, 2).send(0, 1, MB).receive(1, 0).compute(1, 4);
        assertEquals(7, replay(script).seconds(), CLOSE);
        assertEquals(4, replay(script, 0.5, Map.of()).seconds(), CLOSE);
        assertEquals(1, replay(script, 0, Map.of()).seconds(), CLOSE);
    }

    /** The recorded network took 3 s for a message. Once the sender was late, and once the receiver's host stalled for 5 s. */
    @Test
    void aCallKeepsWhatItTookBeyondTheUsualTimeOfItsKind() throws IOException {
        Script script = new Script(2);
        long[] sent = {0, 14, 20, 30};
        long[] received = {3, 17, 23, 38};
        for (int round = 0; round < sent.length; round++) {
            script.compute(0, (double) (sent[round] - (round == 0 ? 0 : sent[round - 1])))
                    .send(0, 1, MB);
            long from = round == 0 ? 0 : received[round - 1];
            Event.Span span = span(from, received[round]);
            script.add(1, new Event.PointToPoint(span, 0, 0, null, new Event.Message(0, 0, MB), false));
        }
        assertEquals(30 + 4 + 5, replay(script).seconds(), CLOSE);
        assertEquals(4, replay(script, 0, Map.of()).seconds(), CLOSE);
    }

    private static Event.Span span(long fromSecond, long toSecond) {
        return new Event.Span(
                "call",
                0,
                fromSecond * 1_000_000_000,
                toSecond * 1_000_000_000,
                Event.Outcome.RETURNED,
                Event.Source.UNKNOWN);
    }

    @Test
    void aMessageThatQueuedBehindAnotherWasNotDelayedByItsHost() throws IOException {
        Event.Message message = new Event.Message(0, 0, MB);
        Script script = new Script(2);
        for (long request = 1; request <= 2; request++) {
            script.transfer(0, request, new Event.Message(1, 0, MB), null).transfer(1, request, null, message);
        }
        script.add(1, new Event.Wait(span(0, 1), 1, message, false))
                .add(1, new Event.Wait(span(1, 2), 2, message, false));
        assertEquals(2, replay(script).seconds(), CLOSE);
    }

    /** In the last round, the rank to which rank 1 sends comes 5 s late. */
    @Test
    void aSendrecvWaitsForALateDestinationOnce() throws IOException {
        Script script = new Script(3);
        for (int round = 0; round < 4; round++) {
            int late = round == 3 ? 5 : 0;
            script.add(
                    0, new Event.PointToPoint(span(round, round + 1), 0, 0, new Event.Message(1, 0, MB), null, false));
            script.add(
                    1,
                    new Event.PointToPoint(
                            span(round, round + late + 1),
                            0,
                            0,
                            new Event.Message(2, 0, MB),
                            new Event.Message(0, 0, MB),
                            false));
            script.add(
                    2,
                    new Event.PointToPoint(
                            span(round + late, round + late + 1), 0, 0, null, new Event.Message(1, 0, MB), false));
        }
        assertEquals(9, replay(script).seconds(), CLOSE);
    }

    @Test
    void aHeaderTakesTimeOnLinksAlone() throws IOException {
        Costs costs = new Costs(0, 1e6, 1e9, 0, 0, 0, 1e9, 1000, 500_000, false);
        Recording recording = new Recording(new Script(2).send(0, 1, 0).receive(1, 0));
        for (int cpusPerRouter : new int[] {1, 2}) {
            Topology topology = Topologies.of("fattree:4,1", cpusPerRouter, List.of());
            Prediction result = recording.replay(
                    new Network(topology, Routing.BALANCED, false, costs),
                    Mapping.block(topology, 2),
                    new Settings(Map.of(), Map.of()),
                    0);
            assertEquals(cpusPerRouter == 1 ? 0.5 : 0, result.seconds(), CLOSE);
        }
    }

    @Test
    void aSlowRouterSendsAtItsOwnRate() throws IOException {
        Topology topology = Topologies.of("fattree:4,1", 1, List.of());
        Network network = new Network(topology, Routing.BALANCED, false, new Costs(0, 1e6, 1e9, 0, 1000))
                .withSendingRates(Map.of(1, 0.25e6));
        Recording there = new Recording(new Script(2).send(0, 1, MB).receive(1, 0));
        Recording back = new Recording(new Script(2).send(1, 0, MB).receive(0, 1));
        Settings none = new Settings(Map.of(), Map.of());
        assertEquals(
                1, there.replay(network, Mapping.block(topology, 2), none, 1).seconds(), CLOSE);
        assertEquals(
                4, back.replay(network, Mapping.block(topology, 2), none, 1).seconds(), CLOSE);
    }

    @Test
    void aWildcardReceiveOverlapsComputationUntilItsWait() throws IOException {
        Event.Message any = new Event.Message(Event.Message.ANY, Event.Message.ANY, 9 * MB);
        Script script = new Script(2).send(0, 1, 3 * MB).transfer(1, 7, null, any);
        script.compute(1, 2).await(1, 7, new Event.Message(0, 0, 3 * MB)).compute(1, 1);
        assertEquals(4, replay(script).seconds(), CLOSE);
    }

    @Test
    void collectivesArePlannedAnewOnTheirOwnCommunicator() throws IOException {
        Script script = new Script(4);
        int comm = script.communicator(3, 1, 0);
        for (int rank : List.of(0, 1, 3)) {
            script.collective(rank, comm, Collective.BCAST, 4 * MB, List.of(), List.of());
        }
        Prediction binomial = replay(script, 0, Map.of("jmpi.collective.bcast", "binomial"));
        assertEquals(8, binomial.seconds(), CLOSE);
        assertEquals("3 -> 4", binomial.loads().getFirst().link());
        assertEquals(0, binomial.rankSeconds().get(2));
        double chain =
                replay(script, 0, Map.of("jmpi.collective.bcast", "chain")).seconds();
        assertTrue(chain > 4 && chain < 5, () -> "the chain took " + chain);
    }

    @Test
    void unevenBlocksKeepTheirSizes() throws IOException {
        Script script = new Script(2)
                .collective(0, 0, Collective.ALLTOALLV, 0, List.of(9 * MB, 3 * MB), List.of(9 * MB, MB))
                .collective(1, 0, Collective.ALLTOALLV, 0, List.of(MB, 0L), List.of(3 * MB, 0L));
        assertEquals(3, replay(script).seconds(), CLOSE);
    }

    /** Rank 1 stops for want of rank 0's second message, so rank 2 never gets its second either. */
    @Test
    void aCutOffTraceRunsUpToWhatIsMissing() throws IOException {
        Script script = new Script(3).send(0, 1, MB).cutOff(0);
        for (int round = 0; round < 2; round++) {
            script.receive(1, 0).send(1, 2, MB).receive(2, 1).compute(2, 10);
        }
        Prediction result = replay(script);
        assertEquals(12, result.seconds(), CLOSE);
        assertEquals(2, result.messages());
        Recording recording = new Recording(script);
        assertEquals(10, recording.seconds(), CLOSE);
        assertTrue(recording.warnings().getFirst().contains("cut off"));
    }

    @Test
    void aCollectiveThatAMemberNeverStartsEndsTheOthers() throws IOException {
        Script script = new Script(2).cutOff(1).compute(0, 1);
        script.collective(0, 0, Collective.BARRIER, 0, List.of(), List.of()).compute(0, 5);
        assertEquals(1, replay(script).seconds(), CLOSE);
    }

    @Test
    void aSendThatNobodyReceivesIsReportedAndHoldsNothingUp() throws IOException {
        Script script = new Script(2).send(0, 1, MB).compute(0, 1);
        assertEquals(2, replay(script).seconds(), CLOSE);
        assertTrue(new Recording(script).warnings().getFirst().contains("no counterpart"));
    }

    /** One thread waits for the answer to what the other has yet to send. */
    @Test
    void aBlockedThreadDoesNotHoldUpAnother() throws IOException {
        Event.Span waiting = new Event.Span("recv", 1, 0, 5_000_000_000L, Event.Outcome.RETURNED, Event.Source.UNKNOWN);
        Script script = new Script(2)
                .add(0, new Event.PointToPoint(waiting, 0, 0, null, new Event.Message(1, 0, MB), false))
                .compute(0, 1)
                .send(0, 1, MB)
                .receive(1, 0)
                .send(1, 0, MB);
        assertEquals(3, replay(script).seconds(), CLOSE);
    }

    @Test
    void aProgramThatNeedsBufferingDeadlocksAboveTheEagerLimit() {
        Script script =
                new Script(2).send(0, 1, MB).send(1, 0, MB).receive(0, 1).receive(1, 0);
        Exception refusal = assertThrows(IllegalArgumentException.class, () -> replay(script));
        assertTrue(String.valueOf(refusal.getMessage()).contains("deadlock"));
    }
}
