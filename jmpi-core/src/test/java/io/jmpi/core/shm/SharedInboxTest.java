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
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A writer that stalls in the inbox hides the frames behind its own. No program can stall one at will. */
class SharedInboxTest {
    private static final int KIND = 1;

    private final Mailbox[] mailboxes = {Mailbox.inProcess(0), Mailbox.inProcess(0), Mailbox.inProcess(0)};

    @Test
    void aPeerHasNotLeftWhileItsLastFrameIsHidden() {
        ShmTransport receiver = transport(0);
        ShmTransport leaver = transport(1);
        Packer stalling = new Packer() {
            @Override
            public void pack(long position, MemorySegment to, long toOffset, long bytes) {
                assertTrue(leaver.trySend(0, KIND, 0, 0, Memory.NOTHING, 0, 0));
                assertTrue(leaver.leave());
                assertEquals(0, receiver.poll(Effort.PASSING));
                assertFalse(receiver.hasLeft(1));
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
        assertTrue(transport(2).trySend(0, KIND, 0, 0, stalling, 0, 1));
        assertEquals(2, receiver.poll(Effort.PASSING));
        assertTrue(receiver.hasLeft(1));
    }

    private ShmTransport transport(int rank) {
        ShmTransport transport = new ShmTransport(new Host(rank, mailboxes, false), Settings.ofProcess(Map.of()));
        transport.attach(new FrameSink() {
            @Override
            public boolean onFrame(int peer, int kind, long first, long second, Payload data, long at, int n) {
                return true;
            }

            @Override
            public void onPeerLost(int peer, String cause) {
                throw new AssertionError(cause);
            }
        });
        return transport;
    }
}
