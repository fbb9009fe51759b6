package io.jmpi.core.protocol;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Addresses;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.Transport;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Rank 0's protocol alone, with no engine. The test plays its peers. */
class PeerTableTest {
    private static final int EAGER_BYTES = Wire.EAGER_BYTES;
    private static final int LONG_BYTES = 4 * EAGER_BYTES;
    private static final String WHY = "it was given up";

    private final Wire wire = new Wire();
    private final List<Integer> lost = new ArrayList<>();
    private final Protocol protocol = new Protocol(
            0,
            List.of(wire),
            new Transport[] {wire, wire, wire},
            1 << 20,
            new Addresses(_ -> {}),
            new Protocol.Listener() {
                @Override
                public void onPeerLost(int peer, Failure why) {
                    lost.add(peer);
                }

                @Override
                public void onViolation(Failure why) {
                    throw new AssertionError(why.detail());
                }
            });
    private MessageSpace space = new MessageSpace(protocol, 0, 0, new int[] {0, 1, 2}, new int[3]);

    @Test
    void losingAPeerEndsExactlyTheOperationsThatNeedIt() {
        List<Operation> doomed = oneInEveryState(1);
        List<Operation> others = oneInEveryState(2);
        others.add(receive(Comm.ANY_SOURCE, 9, new byte[1]));
        assertEquals(Set.of(1, 2), wire.exposed);
        assertEquals(Set.of(1, 2), wire.pulled);

        protocol.failPeer(1, WHY);
        protocol.failPeer(1, "again");

        doomed.forEach(PeerTableTest::assertLost);
        others.forEach(operation -> assertFalse(operation.isOver(), operation.name));
        List<Operation> pending = new ArrayList<>();
        protocol.inventory.addPending(pending);
        assertEquals(Set.copyOf(others), Set.copyOf(pending));
        assertEquals(Set.of(2), wire.exposed);
        assertEquals(Set.of(2), wire.pulled);
        assertEquals(List.of(1), lost);
    }

    private List<Operation> oneInEveryState(int peer) {
        List<Operation> all = new ArrayList<>();
        all.add(receive(peer, 0, new byte[1]));
        Probe probe = new Probe(space, "probe", peer, 1, false);
        probe.begin();
        all.add(probe);
        all.add(receive(peer, 2, nativeMemory()));
        announce(peer, 2, true);
        all.add(receive(peer, 3, new byte[LONG_BYTES]));
        announce(peer, 3, false);
        all.add(receive(peer, 4, new byte[EAGER_BYTES]));
        sendEagerly(peer, 4, new byte[Transport.MIN_PAYLOAD], EAGER_BYTES);
        all.add(send(peer, nativeMemory(), LONG_BYTES));
        wire.full = true;
        all.add(send(peer, new byte[1], 1));
        wire.full = false;
        all.forEach(operation -> assertFalse(operation.isOver(), operation.name));
        return all;
    }

    @Test
    void onlyWhatALostPeerHadSentWholeCanBeReceived() {
        sendEagerly(1, 0, new byte[] {42}, 1);
        announce(1, 1, true);
        sendEagerly(1, 2, new byte[Transport.MIN_PAYLOAD], EAGER_BYTES);
        protocol.failPeer(1, WHY);
        sendEagerly(1, 3, new byte[1], 1);

        byte[] whole = new byte[1];
        assertNull(receive(1, 0, whole).failure());
        assertArrayEquals(new byte[] {42}, whole);
        for (int tag = 0; tag <= 3; tag++) {
            assertLost(receive(1, tag, new byte[LONG_BYTES]));
        }
        assertFalse(protocol.outbound.trySendWhole(1, 0, 0, whole, 0, 1));
        assertLost(send(1, whole, 1));
        assertEquals(List.of(), wire.sentTo);
    }

    @Test
    void aPeerThatIsAddedSendsAndReceives() {
        Receive older = receive(Comm.ANY_SOURCE, 0, new byte[1]);
        sendEagerly(2, 0, new byte[1], 1);
        assertEquals(2, older.source());
        for (int expected = 3; expected < 20; expected++) {
            assertEquals(expected, protocol.addPeer(wire, "a stranger"));
        }
        space = new MessageSpace(protocol, 0, 0, new int[] {0, 19}, new int[2]);

        sendEagerly(19, 0, new byte[] {7}, 1);
        byte[] data = new byte[1];
        assertEquals(1, receive(Comm.ANY_SOURCE, 0, data).source());
        assertEquals(7, data[0]);
        assertTrue(send(1, data, 1).isOver());
        assertEquals(List.of(19), wire.sentTo);
    }

    private static void assertLost(Operation operation) {
        assertTrue(operation.isOver(), operation.name);
        assertEquals(
                new Failure(ErrorClass.PROC_ABORTED, 1, "lost rank 1 of the world: " + WHY),
                operation.failure(),
                operation.name);
    }

    private static MemorySegment nativeMemory() {
        return Arena.ofAuto().allocate(LONG_BYTES);
    }

    private Receive receive(int source, int tag, Object base) {
        Receive receive = new Receive(space, "receive with tag " + tag);
        receive.setBuffer(base, 0, Memory.segmentOf(base).byteSize(), ElementType.BYTE);
        receive.address(source, tag, false);
        receive.begin();
        return receive;
    }

    private Send send(int dest, Object base, int bytes) {
        Send send = new Send(space, "send of " + bytes);
        send.setBuffer(base, 0, bytes, MessageTypes.BYTES);
        send.address(dest, 0, false);
        send.begin();
        return send;
    }

    private void sendEagerly(int peer, int tag, byte[] piece, int total) {
        Payload payload = Payload.of(MemorySegment.ofArray(piece));
        protocol.inbound.onFrame(peer, Frames.EAGER, Envelopes.of(0, tag, false), total, payload, 0, piece.length);
    }

    private void announce(int peer, int tag, boolean exposed) {
        int bytes = exposed ? Frames.EXPOSED_ANNOUNCEMENT_BYTES : Frames.PLAIN_ANNOUNCEMENT_BYTES;
        Payload payload = Payload.of(MemorySegment.ofArray(new long[] {tag, MessageTypes.BYTES, 0, 0}));
        protocol.inbound.onFrame(peer, Frames.ANNOUNCE, Envelopes.of(0, tag, false), LONG_BYTES, payload, 0, bytes);
    }
}
