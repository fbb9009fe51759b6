package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Bridge;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import io.jmpi.fabric.join.Messages;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One thread drives all bridges, by a clock that moves with each turn. */
@Timeout(120)
class BridgeTest {
    private static final int MOST_TURNS = 100_000;

    private final List<End> ends = new ArrayList<>();
    private final Random random = new Random(1);
    private long now;
    private long turnNanos = 1_000_000;
    private long nextTick;

    private record End(Bridge bridge, Transport transport, RecordingSink sink) {}

    @AfterEach
    void closeAll() {
        List.copyOf(ends).forEach(this::close);
    }

    private End open() throws IOException {
        return open("1.0", Map.of());
    }

    private End open(String release, Map<String, String> settings) throws IOException {
        Bridge bridge = TcpBridge.open(release, Settings.ofProcess(settings), () -> now);
        ends.add(new End(bridge, bridge.transport(), new RecordingSink(bridge.transport())));
        return ends.getLast();
    }

    private void close(End end) {
        ends.remove(end);
        end.transport.close();
    }

    private static void meet(End one, int itsNumberForOther, End other, int othersNumberForIt) {
        one.bridge.introduce(itsNumberForOther, other.bridge.card(false));
        other.bridge.introduce(othersNumberForIt, one.bridge.card(false));
    }

    private void runUntil(BooleanSupplier reached) {
        for (int turns = 0; !reached.getAsBoolean(); turns++) {
            assertTrue(turns < MOST_TURNS, "it never came");
            now += turnNanos;
            for (int i = 0; i < ends.size(); i++) {
                ends.get(random.nextInt(ends.size())).transport.poll(Effort.WAITING);
            }
            if (now >= nextTick) {
                nextTick = now + 50_000_000;
                ends.forEach(end -> end.transport.checkPeers(new BitSet()));
            }
        }
    }

    private void runFor(int millis) {
        long end = now + millis * 1_000_000L;
        runUntil(() -> now >= end);
    }

    private void deliver(End from, int to, End receiver, int sender) {
        runUntil(() -> from.sink.send(to, 100));
        runUntil(() -> receiver.sink.receivedFrom(sender) == from.sink.sentTo(to));
    }

    @Test
    void framesGoBothWaysUnderEachEndsOwnNumbers() throws IOException {
        int[][] numbers = {{0, 4, 5}, {900, 0, 1}, {5, 4, 0}};
        List<End> three = List.of(open(), open(), open());
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3;
            meet(three.get(i), numbers[i][j], three.get(j), numbers[j][i]);
        }
        runFor(200);
        assertEquals(0, three.getFirst().sink.counter("bridge.connections.made"), "it connects on first use");
        for (int frames = 0; frames < 1500; frames++) {
            int i = random.nextInt(3);
            int peer = numbers[i][(i + 1 + random.nextInt(2)) % 3];
            int bytes = random.nextInt(
                    random.nextInt(8) == 0 ? three.get(i).transport.pieceBytes(0) : 200);
            runUntil(() -> three.get(i).sink.send(peer, bytes));
        }
        for (int pair = 0; pair < 9; pair++) {
            int i = pair / 3;
            int j = pair % 3;
            int sent = three.get(i).sink.sentTo(numbers[i][j]);
            runUntil(() -> three.get(j).sink.receivedFrom(numbers[j][i]) == sent);
        }
        assertEquals(
                1500,
                three.stream()
                        .mapToLong(end -> end.sink.counter("bridge.frames.sent"))
                        .sum());
    }

    @Test
    void bulkDataMovesBothWays() throws IOException {
        End one = open();
        End other = open();
        meet(one, 3, other, 8);
        assumeTrue(one.transport.bulk(3) != null, "it needs the JNI library");
        List<String> outcomes = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            pull(one, 3, other, 8, arena, outcomes);
            pull(other, 8, one, 3, arena, outcomes);
            runUntil(() -> outcomes.size() == 2);
        }
        assertEquals(List.of("null -1", "null -1"), outcomes);
    }

    /** The outcome is the failure, and where the copy differs. */
    private void pull(End reader, int from, End owner, int to, Arena arena, List<String> outcomes) {
        byte[] data = new byte[(5 << 20) + random.nextInt(1000)];
        random.nextBytes(data);
        MemorySegment source = arena.allocateFrom(ValueLayout.JAVA_BYTE, data);
        MemorySegment target = arena.allocate(data.length);
        BulkMover.Exposure exposure = owner.transport.bulk(to).expose(to, source.address(), data.length, _ -> {});
        assertTrue(reader.transport
                .bulk(from)
                .pull(
                        from,
                        exposure.remoteAddress(),
                        exposure.key(),
                        target.address(),
                        data.length,
                        failure -> outcomes.add(failure + " " + source.mismatch(target))));
    }

    @Test
    void aPullFromAPeerThatIsGivenUpEndsAtTheNextPoll() throws IOException {
        End reader = open();
        End owner = open();
        meet(reader, 3, owner, 8);
        assumeTrue(reader.transport.bulk(3) != null, "it needs the JNI library");
        deliver(reader, 3, owner, 8);
        List<String> outcomes = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            pull(reader, 3, owner, 8, arena, outcomes);
            reader.transport.revokePulls(3);
            reader.transport.poll(Effort.WAITING);
        }
        assertEquals(1, outcomes.size());
        assertTrue(outcomes.getFirst().contains("given up"), outcomes::toString);
    }

    /** Each calls the other 2, so only their ids can break the tie. */
    @Test
    void endsThatDialEachOtherAtOnceMakeOneConnection() throws IOException {
        for (int round = 0; round < 20; round++) {
            End one = open();
            End other = open();
            meet(one, 2, other, 2);
            assertTrue(one.sink.send(2, 8) && other.sink.send(2, 8));
            runUntil(() -> one.sink.receivedFrom(2) == 1 && other.sink.receivedFrom(2) == 1);
            runFor(50);
            assertEquals(1, one.sink.counter("bridge.connections.made"));
            assertEquals(1, other.sink.counter("bridge.connections.made"));
            closeAll();
        }
    }

    @Test
    void aCallerThatHasTheCardIsRefusedUntilItIsIntroduced() throws IOException {
        End server = open();
        End caller = open();
        caller.bridge.introduce(1, server.bridge.card(false));
        assertTrue(caller.sink.send(1, 8));
        runUntil(() -> server.sink.counter("bridge.connections.refused") == 3);
        assertEquals(0, server.sink.counter("bridge.connections.made"));
        server.bridge.introduce(6, caller.bridge.card(false));
        runUntil(() -> server.sink.receivedFrom(6) == 1);
    }

    @Test
    void aGoodbyeReachesPeersThatWereNeverUsed() throws IOException {
        End leaver = open("1.0", Map.of("jmpi.fabric.interface", "lo"));
        End used = open();
        End unused = open();
        End dead = open();
        meet(leaver, 1, used, 7);
        meet(leaver, 5000, dead, 7);
        leaver.bridge.introduce(400, unused.bridge.card(false));
        unused.bridge.introduce(9, leaver.bridge.card(true));
        close(dead);
        assertTrue(leaver.sink.send(1, 8));
        assertTrue(leaver.transport.alwaysSeesLeaving(400));
        assertFalse(unused.transport.hasLeft(9));
        runUntil(leaver.transport::leave);
        close(leaver);
        assertTrue(now < 2_000_000_000L, "the dead peer has held it up");
        runFor(3000);
        assertTrue(used.transport.hasLeft(7) && unused.transport.hasLeft(9));
        assertEquals(1, used.sink.receivedFrom(7));
        assertEquals(List.of(Map.of(), Map.of()), List.of(used.sink.losses, unused.sink.losses));
        runUntil(unused.transport::leave);
    }

    @Test
    void aLossLeavesTheOtherPeersAlone() throws IOException {
        End survivor = open();
        End victim = open();
        End other = open();
        meet(survivor, 2, victim, 1);
        meet(survivor, 3, other, 1);
        deliver(victim, 1, survivor, 2);
        close(victim);
        runUntil(() -> !survivor.sink.losses.isEmpty());
        assertEquals(Set.of(2), survivor.sink.losses.keySet());
        assertFalse(survivor.transport.hasLeft(2) || survivor.sink.send(2, 8));
        deliver(survivor, 3, other, 1);
        runUntil(survivor.transport::leave);
    }

    @Test
    void aPeerThatWasGivenUpCannotComeBack() throws IOException {
        End survivor = open();
        End outcast = open();
        meet(survivor, 2, outcast, 1);
        deliver(outcast, 1, survivor, 2);
        survivor.transport.revokePulls(2);
        assertTrue(outcast.sink.send(1, 8));
        runFor(2000);
        assertEquals(1, survivor.sink.receivedFrom(2));
        assertEquals(1, survivor.sink.counter("bridge.connections.made"));
        assertTrue(survivor.transport.leave());
    }

    @Test
    void peersInTurnLeaveNoDescriptorsAndNoBuffers() throws IOException {
        turnNanos = 20_000_000;
        End server = open();
        long descriptors = 0;
        for (int peer = 1; peer <= 500; peer++) {
            int number = peer;
            End client = open();
            meet(server, number, client, 1);
            deliver(client, 1, server, number);
            deliver(server, number, client, 1);
            if (number % 5 != 0) {
                runUntil(client.transport::leave);
            }
            close(client);
            runUntil(() -> server.transport.hasLeft(number) || server.sink.losses.containsKey(number));
            descriptors = number == 1 ? openDescriptors() : descriptors;
        }
        runFor(100);
        assertEquals(100, server.sink.losses.size());
        assertTrue(openDescriptors() - descriptors < 10);
        long bytes = server.sink.counter("bridge.connections.bytes");
        assertTrue(bytes < 16L * (Packet.TCP_BYTES + TcpReader.STAGING_BYTES), () -> bytes + " bytes");
    }

    private static long openDescriptors() throws IOException {
        try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
            return all.count();
        }
    }

    @Test
    void aCardNamesLoopbackUnlessAskedForMore() throws IOException {
        Card card = Card.decode(Messages.unpack(open().bridge.card(false), 3).get(2));
        assertTrue(TcpAddress.decode(card.name()).hosts().stream().allMatch(host -> host.isLoopbackAddress()));
    }

    @Test
    void badIntroductionsAreClearErrors() throws IOException {
        Bridge bridge = open().bridge;
        byte[] card = open().bridge.card(false);
        for (int length = 0; length < card.length; length++) {
            byte[] cut = Arrays.copyOf(card, length);
            assertEquals(
                    ErrorClass.PORT,
                    assertThrows(MpiException.class, () -> bridge.introduce(1, cut))
                            .errorClass());
        }
        byte[] newer = open("2.0", Map.of()).bridge.card(false);
        String text = assertThrows(MpiException.class, () -> bridge.introduce(1, newer))
                .getMessage();
        assertTrue(text.contains("1.0") && text.contains("2.0"), text);
        bridge.introduce(1, card);
        byte[] third = open().bridge.card(false);
        assertThrows(IllegalArgumentException.class, () -> bridge.introduce(1, third));
        assertThrows(IllegalArgumentException.class, () -> bridge.introduce(2, card));
        assertThrows(IllegalArgumentException.class, () -> bridge.introduce(2, bridge.card(false)));
    }
}
