package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Effort;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Lost peers on a wire that, like libfabric over a cut network, never ends a send to them. */
@Timeout(60)
class RetirementTest {
    private static final long KEY = 7;
    private static final int LIVING = 1;
    private static final int PEERS = 100;
    private static final int WHOLE_PACKET = 4000;

    private final CutWire wire = new CutWire();
    private final FabricTransport transport;
    private final RecordingSink sink;
    private long now;

    RetirementTest() {
        BridgeDirectory directory = new BridgeDirectory();
        transport = new FabricTransport(wire, wire, () -> now, directory, Settings.ofProcess(Map.of()), KEY);
        transport.makeRoomFor(PEERS);
        for (int peer = 1; peer <= PEERS; peer++) {
            directory.add(peer, new Card("tcp", 0, "peer " + peer, false, new byte[] {(byte) peer}));
        }
        sink = new RecordingSink(transport);
    }

    private void runFor(int millis) {
        for (int i = 0; i < millis; i += 50) {
            now += 50_000_000;
            transport.poll(Effort.WAITING);
            transport.checkPeers(new BitSet());
        }
    }

    /** Returns how many packets it took. */
    private int fill(int peer) {
        while (sink.send(peer, WHOLE_PACKET)) {
            assertTrue(sink.sentTo(peer) < 100);
        }
        return sink.sentTo(peer);
    }

    @Test
    void sendsThatNeverEndAreReplacedAndNeedNoPolling() {
        for (int peer = 2; peer < 20; peer++) {
            assertEquals(16, fill(peer));
            transport.revokePulls(peer);
        }
        runFor(100);
        transport.block(1_000_000_000);
        assertTrue(wire.sleeps.getLast() > 100, () -> "the helper still ticks: " + wire.sleeps);
        assertEquals(16, fill(LIVING));
        assertEquals(Map.of(), sink.losses);
    }

    @Test
    void slotsThatComeBackLateAreUsedAgain() {
        for (int peer = 2; peer <= PEERS; peer++) {
            assertEquals(16, fill(peer));
            transport.revokePulls(peer);
            wire.unended.forEach(send -> send.onError(-104));
            wire.unended.clear();
        }
        assertEquals(FabricTransport.OPERATIONS - RmaMover.READS + 16, wire.enrolled);
    }

    @Test
    void withTooFewSlotsLeftAllPeersAreLost() {
        assertTrue(sink.send(LIVING, 8));
        for (int peer = 2; peer <= PEERS; peer++) {
            fill(peer);
            transport.revokePulls(peer);
        }
        runFor(1000);
        assertTrue(sink.losses.get(LIVING).contains("sends to lost peers hold"), sink.losses::toString);
        assertTrue(wire.enrolled <= FabricTransport.OPERATIONS + FabricTransport.SPARE_OPERATIONS);
    }

    @Test
    void earlyPacketsOfALostPeerAreDroppedAndLaterOnesToo() {
        for (int sequence = 1; sequence < Packet.WINDOW; sequence++) {
            wire.arrive(2, sequence, Packet.DATA);
        }
        runFor(50);
        assertEquals(Inbox.SLOTS - Packet.WINDOW + 1, wire.receives.size());
        transport.revokePulls(2);
        wire.arrive(2, 0, Packet.DATA);
        runFor(100);
        assertEquals(Inbox.SLOTS + 1, wire.receives.size(), "with one for a receive that it may hold");
        assertEquals(0, sink.receivedFrom(2));
    }

    @Test
    void lostPeersDoNotSlowTheBeat() {
        for (int peer = 2; peer <= PEERS; peer++) {
            transport.revokePulls(peer);
        }
        assertTrue(sink.send(LIVING, 8));
        runFor(1000);
        assertTrue(wire.packetsToLiving >= 4, () -> wire.packetsToLiving + " packets");
    }

    /** The goodbyes to the others take all slots for such packets. */
    @Test
    void leavingEndsAlthoughGoodbyesToLostPeersNeverDo() {
        assertFalse(transport.leave());
        wire.arrive(LIVING, 0, Packet.GOODBYE);
        for (int peer = 2; peer <= PEERS; peer++) {
            transport.revokePulls(peer);
        }
        runFor(100);
        assertTrue(transport.leave());
        assertTrue(transport.hasLeft(LIVING) && wire.packetsToLiving > 0);
    }

    private final class CutWire implements Wire, WaitSet {
        final ArrayDeque<Operation> receives = new ArrayDeque<>();
        final List<Operation> unended = new ArrayList<>();
        final List<Integer> sleeps = new ArrayList<>();
        int enrolled;
        int packetsToLiving;

        private final ArrayDeque<Runnable> completions = new ArrayDeque<>();

        void arrive(int source, int sequence, int type) {
            Operation receive = receives.removeFirst();
            Packet packet = new Packet(receive.buffer, false);
            packet.writeFrame(Packet.HEADER_BYTES, 1, sequence, 0, MemorySegment.NULL, 0, 0);
            packet.seal(KEY, source, sequence, 0, 0, type);
            completions.add(
                    () -> receive.onComplete(Packet.HEADER_BYTES + (type == Packet.DATA ? Packet.FRAME_BYTES : 0)));
        }

        @Override
        public long send(Operation operation, int bytes, long peer) {
            if (peer == LIVING) {
                completions.add(() -> operation.onComplete(0));
            } else {
                unended.add(operation);
            }
            return inject(operation, bytes, peer);
        }

        @Override
        public long inject(Operation operation, int bytes, long peer) {
            packetsToLiving += peer == LIVING ? 1 : 0;
            return 0;
        }

        @Override
        public long receive(Operation operation) {
            receives.add(operation);
            return 0;
        }

        @Override
        public int progress(int attempts) {
            int count = completions.size();
            for (int i = 0; i < count; i++) {
                completions.removeFirst().run();
            }
            return count;
        }

        @Override
        public Event sleep(int millis) {
            sleeps.add(millis);
            now += millis * 1_000_000L;
            return Event.TIMEOUT;
        }

        @Override
        public Card card() {
            return new Card("tcp", 0, "here", false, new byte[1]);
        }

        @Override
        public int packetBytes() {
            return 4096;
        }

        @Override
        public long injectBytes() {
            return 64;
        }

        @Override
        public boolean usesLibrary() {
            return false;
        }

        @Override
        public MemorySegment allocatePackets(long bytes) {
            return Arena.ofAuto().allocate(bytes, Long.BYTES);
        }

        @Override
        public void enrol(Operation operation) {
            enrolled++;
        }

        @Override
        public long addressOf(byte[] name) {
            return name[0];
        }

        @Override
        public String describe(long error, String call) {
            return call + " failed with " + error;
        }

        @Override
        public boolean seesTraffic() {
            return true;
        }

        @Override
        public boolean mayWait() {
            return true;
        }

        @Override
        public void watchTraffic(boolean watched) {}

        @Override
        public void wake() {}

        @Override
        public void close() {}
    }
}
