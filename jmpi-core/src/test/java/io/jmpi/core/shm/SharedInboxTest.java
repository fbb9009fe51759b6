package io.jmpi.core.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.datatype.Packer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A writer that stalls in the inbox hides the frames behind its own. No program can stall one at will. */
class SharedInboxTest {
    private static final int KIND = 1;

    private final Mailbox[] mailboxes = {Mailbox.inProcess(0), Mailbox.inProcess(0), Mailbox.inProcess(0)};
    private final List<Long> received = new ArrayList<>();
    private final List<Integer> dead = new ArrayList<>();

    @Test
    void aPeerHasNotLeftWhileItsLastFrameIsHidden() {
        ShmTransport receiver = transport(0);
        ShmTransport leaver = transport(1);
        Packer stalling = stalling(() -> {
            assertTrue(leaver.trySend(0, KIND, 0, 0, Memory.NOTHING, 0, 0));
            assertTrue(leaver.leave());
            assertEquals(0, receiver.poll(Effort.PASSING));
            assertFalse(receiver.hasLeft(1));
        });
        assertTrue(transport(2).trySend(0, KIND, 0, 0, stalling, 0, 1));
        assertEquals(2, receiver.poll(Effort.PASSING));
        assertTrue(receiver.hasLeft(1));
    }

    @Test
    void theSlotOfADeadWriterIsSkippedAndThatOfALivingOneIsNot() {
        ShmTransport receiver = transport(0);
        // Rank 1 has claimed a slot, with room for a payload, and will never publish it.
        mailboxes[1].setWritingTo(0);
        mailboxes[0].region().setLong(Mailbox.ringOffset(0) + RingLayout.TAIL, RingLayout.pair(1, 4096));
        ShmTransport living = transport(2);
        Packer stalling = stalling(() -> {
            assertEquals(0, receiver.poll(Effort.PASSING));
            mailboxes[1].markDead();
            receiver.checkPeers(new BitSet());
            assertEquals(0, receiver.poll(Effort.PASSING));
        });
        assertTrue(living.trySend(0, KIND, 1, 0, stalling, 0, 1));
        for (long number = 2; number < 4 * RingLayout.SLOTS; number++) {
            assertTrue(living.trySend(0, KIND, number, 0, new byte[1000], 0, 1000));
            receiver.poll(Effort.PASSING);
        }
        assertEquals(List.of(1), dead);
        assertEquals(LongStream.range(1, 4 * RingLayout.SLOTS).boxed().toList(), received);
    }

    /** A payload that runs the action while its slot is claimed. */
    private static Packer stalling(Runnable action) {
        return new Packer() {
            @Override
            public void pack(long position, MemorySegment to, long toOffset, long bytes) {
                action.run();
            }

            @Override
            public void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
                throw new AssertionError();
            }

            @Override
            public Object storage() {
                return Memory.NOTHING;
            }
        };
    }

    private ShmTransport transport(int rank) {
        ShmTransport transport =
                new ShmTransport(new Host(rank, mailboxes, false), Settings.ofProcess(Map.of("jmpi.survive", "on")));
        transport.attach(new FrameSink() {
            @Override
            public boolean onFrame(int peer, int kind, long first, long second, Payload data, long at, int n) {
                received.add(first);
                return true;
            }

            @Override
            public void onPeerLost(int peer, String cause) {
                dead.add(peer);
            }
        });
        return transport;
    }
}
