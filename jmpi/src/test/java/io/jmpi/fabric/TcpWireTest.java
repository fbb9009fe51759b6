package io.jmpi.fabric;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One thread drives all ends, by a clock that moves a millisecond with each turn. */
@Timeout(120)
class TcpWireTest {
    private static final long SECRET = 0x1122_3344_5566_7788L;
    private static final int MOST_TURNS = 200_000;

    private final List<TcpEnd> ends = new ArrayList<>();
    private final List<TcpRelay> relays = new ArrayList<>();
    private final List<SocketChannel> strangers = new ArrayList<>();
    private Random random = new Random(1);
    private long now;

    @AfterEach
    void closeAll() throws IOException {
        ends.forEach(TcpEnd::close);
        ends.clear();
        for (TcpRelay relay : relays) {
            relay.close();
        }
        for (SocketChannel stranger : strangers) {
            stranger.close();
        }
    }

    private TcpEnd open(int rank, int ranks, long secret, Map<String, String> settings) throws IOException {
        TcpEnd end = new TcpEnd(rank, ranks, secret, () -> now, settings);
        ends.add(end);
        return end;
    }

    private void openJob(int ranks, boolean relayed) throws IOException {
        for (int rank = 0; rank < ranks; rank++) {
            open(rank, ranks, SECRET, Map.of());
        }
        for (TcpEnd end : ends) {
            if (relayed) {
                relays.add(new TcpRelay(end.address(), random));
            }
            ends.forEach(other -> other.learn(relayed ? relays.getLast().address() : end.address()));
        }
    }

    private void turn() throws IOException {
        now += 1_000_000;
        for (int i = 0; i < ends.size(); i++) {
            ends.get(random.nextInt(ends.size())).poll();
        }
        for (TcpRelay relay : relays) {
            relay.pump();
        }
    }

    private void runUntil(BooleanSupplier reached) throws IOException {
        for (int turns = 0; !reached.getAsBoolean(); turns++) {
            assertTrue(turns < MOST_TURNS, "it never came");
            turn();
        }
    }

    private void runFor(int millis) throws IOException {
        long end = now + millis * 1_000_000L;
        runUntil(() -> now >= end);
    }

    private void deliver(TcpEnd from, TcpEnd to) throws IOException {
        runUntil(() -> from.sendTo(to.rank) == 0);
        runUntil(() -> to.received[from.rank] == from.sent[to.rank]);
    }

    private SocketChannel connectTo(TcpEnd end) throws IOException {
        SocketChannel channel = SocketChannel.open(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), end.address().port()));
        strangers.add(channel);
        return channel;
    }

    /** Two ranks read their socket directly, and four ask a selector. */
    @ParameterizedTest
    @CsvSource({"2, 1", "2, 2", "2, 3", "4, 4", "4, 5"})
    void breaksLoseAndRepeatNothing(int ranks, long seed) throws IOException {
        random = new Random(seed);
        openJob(ranks, true);
        for (int breaks = 0; breaks < 60; ) {
            sendAnywhere();
            turn();
            if (random.nextInt(25) == 0 && relays.get(random.nextInt(ranks)).breakOne()) {
                breaks++;
            }
        }
        for (TcpEnd from : ends) {
            for (TcpEnd to : ends) {
                int goal = from.equals(to) ? 0 : from.sent[to.rank] + 1;
                runUntil(() -> {
                    sendAnywhere(); // as signs of life do, which make an end that knows of a break dial
                    return to.received[from.rank] >= goal;
                });
            }
            assertTrue(from.counter("made") > 2L * ranks, "few connections were broken");
        }
    }

    private void sendAnywhere() {
        TcpEnd from = ends.get(random.nextInt(ends.size()));
        int to = random.nextInt(ends.size());
        TcpBacklog backlog = from.wire.link(to).backlog;
        if (to != from.rank && (backlog.appended - backlog.acknowledged < 200_000 || random.nextInt(50) == 0)) {
            long result = from.sendTo(to);
            assertTrue(result == 0 || result == Wire.AGAIN, () -> from.wire.describe(result, ""));
        }
    }

    /** One rank's read of the other's memory. */
    private final class Read extends Operation {
        final MemorySegment source;
        final MemorySegment target;
        final RmaWire.Registration registration;
        Integer outcome;

        Read(TcpEnd reader, TcpEnd owner, int bytes, int excess) throws IOException {
            super(MemorySegment.NULL);
            byte[] data = new byte[bytes];
            random.nextBytes(data);
            source = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, data);
            target = Arena.ofAuto().allocate((long) bytes + excess);
            registration = owner.wire.register(source.address(), bytes, true);
            deliver(owner, reader);
            assertEquals(
                    0,
                    reader.wire.read(
                            this, target.address(), target.byteSize(), null, owner.rank, 0, registration.key()));
        }

        @Override
        void onComplete(long unused) {
            outcome = 0;
        }

        @Override
        void onError(int error) {
            outcome = error;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void readsInBothDirectionsSurviveBreaks(long seed) throws IOException {
        random = new Random(seed);
        openJob(2, true);
        List<Read> reads = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            reads.add(new Read(ends.get(i % 2), ends.get(1 - i % 2), 1 + random.nextInt(i < 2 ? 100 : 6 << 20), 0));
        }
        for (int breaks = 0; breaks < 20; turn()) {
            sendAnywhere();
            breaks += random.nextInt(40) == 0 && relays.get(random.nextInt(2)).breakOne() ? 1 : 0;
        }
        runUntil(() -> {
            sendAnywhere();
            return reads.stream().allMatch(read -> read.outcome != null);
        });
        // A later packet each way acknowledges them. Only an end that sends finds a break that it was not told of.
        int[] goals = {ends.getFirst().sent[1], ends.getLast().sent[0]};
        runUntil(() -> {
            sendAnywhere();
            return ends.getLast().received[0] > goals[0] && ends.getFirst().received[1] > goals[1];
        });
        for (Read read : reads) {
            assertEquals(List.of(0, -1L), List.of(read.outcome, read.source.mismatch(read.target)));
            read.registration.close();
        }
        assertEquals(0, ends.getFirst().wire.errorOf(1) | ends.getLast().wire.errorOf(0));
    }

    @Test
    void aPieceGetsThroughConnectionsThatEachCarryOnlyAPartOfIt() throws IOException {
        openJob(2, true);
        Read read = new Read(ends.getFirst(), ends.getLast(), TcpRecords.LONGEST_PIECE, 0);
        for (int resets = 0; read.outcome == null; resets++) {
            assertTrue(resets < 100, "it starts over each time");
            int limit = relayed() + (256 << 10);
            runUntil(() -> read.outcome != null || relayed() > limit);
            for (TcpRelay relay : relays) {
                relay.resetAll();
            }
        }
        assertEquals(List.of(0, -1L), List.of(read.outcome, read.source.mismatch(read.target)));
    }

    private int relayed() {
        return relays.stream().mapToInt(relay -> relay.seen.size()).sum();
    }

    @Test
    void aProofIsTheJdksHmac() throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(ByteBuffer.allocate(8).putLong(SECRET).array(), "HmacSHA256"));
        byte[] text = new byte[100];
        random.nextBytes(text);
        assertArrayEquals(mac.doFinal(Arrays.copyOf(text, 70)), new JobKey(SECRET).proofOf(text, 70));
    }

    @Test
    void memoryThatIsTakenBackIsNeverDelivered() throws IOException {
        openJob(2, true);
        Read read = new Read(ends.getFirst(), ends.getLast(), 32 << 20, 0);
        runUntil(() -> read.target.get(ValueLayout.JAVA_LONG, 0) != 0);
        read.registration.close();
        runFor(1000);
        assertNull(read.outcome);
        assertEquals(TcpLink.GIVEN_UP, ends.getLast().wire.errorOf(0));
        ends.getFirst().wire.cancelReads(1);
        assertEquals(TcpLink.GIVEN_UP, read.outcome);
    }

    @Test
    void aRequestPastTheRegisteredMemoryEndsTheLink() throws IOException {
        openJob(2, false);
        Read read = new Read(ends.getFirst(), ends.getLast(), 100, 1);
        runUntil(() -> ends.getLast().wire.errorOf(0) == TcpLink.MALFORMED);
        assertEquals(0, read.target.get(ValueLayout.JAVA_LONG, 0));
    }

    @Test
    void whatASocketCannotTakeLeavesLaterAndIsFreedOnceAcknowledged() throws IOException {
        openJob(2, false);
        TcpEnd sender = ends.getFirst();
        deliver(sender, ends.getLast());
        runFor(10);
        while (!sender.wire.needsPolling()) {
            assertEquals(0, sender.sendTo(1));
        }
        deliver(sender, ends.getLast());
        deliver(ends.getLast(), sender);
        TcpBacklog backlog = sender.wire.link(1).backlog;
        assertEquals(backlog.appended, backlog.acknowledged);
    }

    @Test
    void ranksThatDialEachOtherAtOnceMakeOneConnection() throws IOException {
        for (int seed = 0; seed < 40; seed++) {
            random = new Random(seed);
            openJob(2, false);
            assertEquals(Wire.AGAIN, ends.getFirst().sendTo(1));
            assertEquals(Wire.AGAIN, ends.getLast().sendTo(0));
            runFor(100);
            for (TcpEnd end : ends) {
                assertEquals(1, end.counter("made"), "seed " + seed);
                assertFalse(end.wire.needsPolling());
            }
            deliver(ends.getFirst(), ends.getLast());
            closeAll();
        }
    }

    @Test
    void theKeyIsNeverSent() throws IOException {
        openJob(2, true);
        deliver(ends.getFirst(), ends.getLast());
        String seen = relays.getLast().seen.toString(ISO_8859_1);
        assertTrue(seen.contains(text(ends.getFirst().address().session())));
        assertFalse(seen.contains(text(SECRET)) || seen.contains(text(Long.reverseBytes(SECRET))));
    }

    private static String text(long word) {
        return new String(ByteBuffer.allocate(8).putLong(word).array(), ISO_8859_1);
    }

    @Test
    void aRankWithManyPeersTakesLittleMemoryForEach() throws IOException {
        int ranks = 60;
        openJob(ranks, false);
        TcpEnd hub = ends.getFirst();
        for (TcpEnd other : ends.subList(1, ranks)) {
            deliver(other, hub);
        }
        for (TcpEnd other : ends.subList(1, ranks)) {
            assertEquals(0, other.sendTo(0));
        }
        runUntil(() -> IntStream.range(1, ranks).allMatch(rank -> hub.received[rank] == ends.get(rank).sent[0]));
        assertEquals(ranks - 1, hub.counter("made"));
        assertTrue(hub.counter("bytes") < 20 * TcpReader.STAGING_BYTES, () -> hub.counter("bytes") + " bytes");
    }

    @Test
    void aRankOfAnotherJobGetsNoConnection() throws IOException {
        TcpEnd caller = open(0, 2, SECRET + 1, Map.of());
        TcpEnd callee = open(1, 2, SECRET, Map.of());
        caller.learn(callee.address());
        runUntil(() -> caller.sendTo(1) == Wire.AGAIN && callee.counter("refused") == 3);
        assertEquals(0, callee.counter("made"));
    }

    @Test
    void aRecordedHandshakeOpensNothingAndClosesNothing() throws IOException {
        openJob(2, true);
        TcpEnd callee = ends.getLast();
        deliver(ends.getFirst(), callee);
        byte[] seen = relays.getLast().seen.toByteArray();
        // The hello and the dialler's proof, between which the challenge passed.
        connectTo(callee).write(new ByteBuffer[] {ByteBuffer.wrap(seen, 0, 32), ByteBuffer.wrap(seen, 48, 40)});
        runUntil(() -> callee.counter("refused") == 1);
        deliver(ends.getFirst(), callee);
        assertEquals(1, callee.counter("made"));
    }

    @Test
    void strangersKeepNoPeerOutAndAreClosedInTheEnd() throws IOException {
        openJob(2, false);
        TcpEnd callee = ends.getLast();
        int count = 2 * TcpAcceptor.SPARE_CALLERS;
        for (int i = 0; i < count; i++) {
            byte[] noise = new byte[i % 4 == 0 ? random.nextInt(100) : 0];
            random.nextBytes(noise);
            connectTo(callee).write(ByteBuffer.wrap(noise));
            turn();
        }
        deliver(ends.getFirst(), callee);
        now += TimeUnit.MINUTES.toNanos(1);
        runUntil(() -> !callee.wire.needsPolling());
        assertEquals(count, callee.counter("refused"));
        deliver(callee, ends.getFirst());
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "-1, 0", "65025, 0", "16, 1", "268435457, 0", "536870913, 0"})
    void aHeaderThatNoRankSendsEndsTheLink(int length, int acknowledged) throws IOException {
        TcpEnd callee = open(1, 2, SECRET, Map.of());
        TcpHandshake caller = proveTo(callee);
        ByteBuffer header = ByteBuffer.allocate(8).order(ByteOrder.nativeOrder());
        caller.channel.write(header.putLong(0, (long) acknowledged << 32 | Integer.toUnsignedLong(length)));
        runUntil(() -> callee.wire.link(0).failure != 0);
        assertEquals(TcpLink.MALFORMED, callee.sendTo(0));
    }

    /** As many peers as there are receives stop halfway, as if their host was cut off. */
    @Test
    void packetsThatStopHalfwayStarveNoOtherPeer() throws IOException {
        TcpEnd callee = open(1, 7, SECRET, Map.of());
        for (int rank = 2; rank < 2 + TcpEnd.RECEIVES; rank++) {
            ByteBuffer half = ByteBuffer.allocate(8 + 50).order(ByteOrder.nativeOrder());
            proveTo(callee, rank).channel.write(half.putLong(0, 100));
        }
        runUntil(() -> !callee.wire.hasReceives());
        TcpEnd living = open(0, 7, SECRET, Map.of());
        living.learn(callee.address());
        long start = now;
        deliver(living, callee);
        assertTrue(now - start < TimeUnit.SECONDS.toNanos(3));
    }

    @Test
    void aReleasedPeerGivesBackItsReceiveAndCannotComeBack() throws IOException {
        TcpEnd callee = open(1, 7, SECRET, Map.of());
        for (int rank = 2; rank < 2 + TcpEnd.RECEIVES; rank++) {
            proveTo(callee, rank)
                    .channel
                    .write(ByteBuffer.allocate(8 + 50)
                            .order(ByteOrder.nativeOrder())
                            .putLong(0, 100));
        }
        runUntil(() -> !callee.wire.hasReceives());
        callee.wire.release(2);
        assertTrue(callee.wire.hasReceives());
        long made = callee.counter("made");
        TcpHandshake again = proveTo(callee, 2);
        runFor(20);
        assertThrows(IOException.class, again::takeProof);
        assertEquals(made, callee.counter("made"));
    }

    @Test
    void aSecondListenerIsOnTheCardAndTheFirstStaysGood() throws IOException {
        openJob(3, false);
        TcpEnd callee = ends.getLast();
        int first = callee.address().port();
        callee.wire.listenAlso(
                TcpListener.forOtherJobs(Settings.ofProcess(Map.of("jmpi.fabric.interface", "lo")), true));
        assertTrue(callee.address().port() != first);
        ends.get(1).learn(callee.address());
        deliver(ends.get(0), callee);
        deliver(ends.get(1), callee);
    }

    private TcpHandshake proveTo(TcpEnd callee) throws IOException {
        return proveTo(callee, 0);
    }

    private TcpHandshake proveTo(TcpEnd callee, int rank) throws IOException {
        TcpHandshake caller =
                new TcpHandshake(connectTo(callee), new JobCircle(new JobKey(SECRET), rank, rank + 2), now);
        caller.configure();
        caller.sendHello(1);
        while (!caller.takeChallenge()) {
            turn();
        }
        caller.sendProof(0);
        return caller;
    }

    /** Packets of any length, in pieces of any length, and then a header with a flipped bit. */
    @Test
    void aFuzzedStreamGivesWholePacketsAndThenAtWorstAnError() throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            SplittableRandom fuzz = new SplittableRandom(seed);
            TcpEnd callee = open(1, 2, SECRET, Map.of());
            SocketChannel caller = proveTo(callee).channel;
            int whole = fuzz.nextInt(20);
            ByteBuffer stream = ByteBuffer.allocate(21 * (8 + Packet.TCP_BYTES)).order(ByteOrder.nativeOrder());
            for (int number = 0; number < whole; number++) {
                stream.putLong(TcpEnd.packet(0, number).length).put(TcpEnd.packet(0, number));
            }
            long header = 100 ^ 1L << fuzz.nextInt(Long.SIZE);
            for (stream.putLong(header).flip(); stream.hasRemaining(); turn()) {
                int piece = Math.min(stream.remaining(), 1 + fuzz.nextInt(1 << fuzz.nextInt(18)));
                stream.position(stream.position() + caller.write(stream.slice(stream.position(), piece)));
            }
            caller.shutdownOutput();
            runUntil(() -> callee.received[0] == whole && !callee.wire.link(0).isActive());
            // The sign bit makes an acknowledgement stale, which is allowed.
            assertEquals(header > Packet.TCP_BYTES ? TcpLink.MALFORMED : 0, callee.wire.errorOf(0), "seed " + seed);
            ends.removeLast().close();
        }
    }

    @Test
    void theAddressThatConnectsIsUsed() throws IOException {
        TcpEnd caller = open(0, 3, SECRET, Map.of());
        TcpEnd callee = open(1, 3, SECRET, Map.of());
        TcpAddress real = callee.address();
        List<InetAddress> hosts =
                List.of(InetAddress.ofLiteral("127.0.0.2"), real.hosts().getFirst());
        caller.learn(new TcpAddress(real.session(), 1, real.port(), hosts));
        deliver(caller, callee);
    }

    @Test
    void anotherRankAtThatAddressIsNotTakenForThePeer() throws IOException {
        TcpEnd caller = open(0, 3, SECRET, Map.of());
        TcpEnd other = open(2, 3, SECRET, Map.of());
        TcpAddress wrong = other.address();
        caller.learn(new TcpAddress(wrong.session(), 1, wrong.port(), wrong.hosts()));
        runUntil(() -> caller.sendTo(1) == Wire.AGAIN && other.counter("refused") > 0);
        assertEquals(0, other.counter("made"));
    }

    @Test
    void aPeerThatHasEndedIsAnError() throws IOException {
        openJob(2, false);
        TcpEnd survivor = ends.getFirst();
        deliver(ends.getLast(), survivor);
        ends.removeLast().close();
        runUntil(() -> survivor.sendTo(1) == TcpLink.PEER_ENDED);
        runUntil(() -> !survivor.wire.needsPolling());
    }

    @Test
    void aPeerThatHasEndedBeforeItWasReachedIsAnError() throws IOException {
        openJob(2, false);
        ends.removeLast().close();
        TcpWire wire = ends.getFirst().wire;
        assertEquals(Wire.AGAIN, ends.getFirst().sendTo(1));
        runUntil(() -> !wire.needsPolling());
        assertEquals(TcpLink.NEVER_REACHED, wire.errorOf(1));
    }

    @Test
    void aPeerThatIsNotWantedIsNotDialled() throws IOException {
        openJob(2, false);
        assertEquals(Wire.AGAIN, ends.getFirst().sendTo(1));
        ends.getFirst().wire.stopConnecting(1);
        runFor(500);
        assertEquals(0, ends.getFirst().counter("made"));
    }

    @Test
    void anExchangeEndsOnlyWhenThePeerHasTheLastPacket() throws IOException {
        openJob(2, true);
        TcpEnd first = ends.getFirst();
        TcpEnd last = ends.getLast();
        deliver(first, last);
        assertEquals(0, first.sendTo(1));
        first.wire.endExchange(1);
        for (TcpRelay relay : relays) {
            relay.resetAll();
        }
        runUntil(() -> first.wire.hasEndedExchange(1));
        assertEquals(first.sent[1], last.received[0]);
    }

    @Test
    void whatAResetLosesComesWithNoFurtherSend() throws IOException {
        openJob(2, true);
        TcpEnd sender = ends.getFirst();
        deliver(sender, ends.getLast());
        assertEquals(0, sender.sendTo(1));
        relays.getLast().resetAll();
        runUntil(() -> ends.getLast().received[0] == 2);
        assertEquals(2, sender.counter("made"));
    }

    @Test
    void aSendEndsOnceItIsWrittenOrItsPeerHasEnded() throws IOException {
        openJob(2, true);
        TcpEnd sender = ends.getFirst();
        deliver(sender, ends.getLast());
        sender.sendAndLog(1);
        runUntil(() -> ends.getLast().received[0] == 2 && sender.log.equals(List.of(0)));
        relays.removeLast().close();
        runUntil(() -> !sender.wire.link(1).isActive());
        sender.sendAndLog(1);
        runUntil(() -> sender.log.size() == 2);
        assertEquals(List.of(0, TcpLink.PEER_ENDED), sender.log);
    }

    @Test
    void manyPeersThatAreSlowToProveAllGetThrough() throws IOException {
        int ranks = 2 * TcpAcceptor.SPARE_CALLERS;
        TcpEnd root = open(0, ranks, SECRET, Map.of());
        JobKey key = new JobKey(SECRET);
        List<TcpHandshake> callers = new ArrayList<>();
        for (int rank = 1; rank < ranks; rank++) {
            callers.add(new TcpHandshake(connectTo(root), new JobCircle(key, rank, ranks), now));
            callers.getLast().configure();
            callers.getLast().sendHello(0);
            turn();
        }
        for (TcpHandshake caller : callers) {
            while (!caller.takeChallenge()) {
                turn();
            }
            caller.sendProof(0);
        }
        runUntil(() -> root.counter("made") == ranks - 1);
    }

    @Test
    void closingLeavesNoDescriptor() throws IOException {
        int rounds = 10;
        long before = openDescriptors();
        for (int round = 0; round < rounds; round++) {
            openJob(2, false);
            deliver(ends.getFirst(), ends.getLast());
            ends.getLast().wire.waitSet.sleep(0); // registers the sockets there too
            connectTo(ends.getFirst());
            runFor(5);
            closeAll();
        }
        assertTrue(openDescriptors() - before < rounds, "each round has left one"); // the JDK keeps a few of its own
    }

    private static long openDescriptors() throws IOException {
        try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
            return all.count();
        }
    }

    @Test
    void aJobOnOneHostListensOnLoopbackOnly() throws IOException {
        try (ServerSocketChannel channel =
                TcpListener.open(Settings.ofProcess(Map.of()), 0, 2, true).channel()) {
            assertTrue(channel.socket().getInetAddress().isLoopbackAddress());
        }
    }

    @Test
    void trafficEndsASleepOnlyWhileItIsWatched() throws Exception {
        openJob(2, false);
        WaitSet set = ends.getLast().wire.waitSet;
        deliver(ends.getFirst(), ends.getLast());
        CompletableFuture<WaitSet.Event> sleep = CompletableFuture.supplyAsync(() -> set.sleep(1_000_000));
        assertEquals(0, ends.getFirst().sendTo(1));
        assertThrows(TimeoutException.class, () -> sleep.get(50, TimeUnit.MILLISECONDS));
        set.watchTraffic(true);
        assertEquals(WaitSet.Event.TRAFFIC, sleep.get());
        assertEquals(WaitSet.Event.TIMEOUT, set.sleep(1));
        set.wake();
        assertEquals(WaitSet.Event.WAKE, set.sleep(1_000_000));
    }

    @Test
    void aRangeOfPortsIsKept() throws IOException {
        int port = open(0, 2, SECRET, Map.of()).address().port();
        Map<String, String> settings = Map.of("jmpi.tcp.ports", Integer.toString(port));
        MpiException full = assertThrows(MpiException.class, () -> open(1, 2, SECRET, settings));
        assertTrue(full.getMessage().contains("each rank needs one"), full::getMessage);
        int first = Math.min(port, 65_000);
        int next = open(0, 2, SECRET, Map.of("jmpi.tcp.ports", first + " - " + (first + 50)))
                .address()
                .port();
        assertTrue(next >= first && next <= first + 50 && next != port, () -> next + " after " + port);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "5-4", "1-65536", "a", "1-", "-1", "1-2-3"})
    void aBadRangeIsRefused(String text) {
        assertThrows(IllegalArgumentException.class, () -> PortRange.parse(text));
    }
}
