package io.jmpi.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.MpiException;
import io.jmpi.Status;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.runtime.Floors;
import io.jmpi.core.runtime.Wiring;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.Mailbox;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * Plays a peer to a real engine that has receives and a send open. Frames give an MpiException or a sane status, and
 * nothing is written outside a receive's buffer.
 *
 * <p>A frame is spelt as its kind (1 byte), its two words (8 each, big-endian) and the length of its payload (1). Kind
 * 0 posts a receive instead, so that messages are met in every state.
 */
final class FrameTarget implements Transport {
    private static final int FRAME_BYTES = 18;
    private static final int MOST_FRAMES = 24;
    private static final int BUFFER_BYTES = 200;
    private static final int GUARD_BYTES = 16;
    private static final byte GUARD = 0x55;
    private static final Host HOST = new Host(0, new Mailbox[] {Mailbox.inProcess(1), null}, false);
    private static final Settings SETTINGS = new Settings(Map.of("jmpi.unexpected-budget", "512k"), Map.of());

    private final List<OperationRequest> receives = new ArrayList<>();
    private final List<byte[]> buffers = new ArrayList<>();
    private final Context world;
    private FrameSink sink;
    private ByteBuffer due;

    private FrameTarget() {
        BitSet both = BitSet.valueOf(new long[] {3});
        Wiring wiring = new Wiring(0, 2, this, both, null, HOST, new Hosts(new int[2], false), 0);
        world = new Floors(wiring, SETTINGS, new Scheduler(HOST)).home.world;
    }

    static boolean accepts(byte[] input) {
        FrameTarget target = new FrameTarget();
        try {
            target.play(input);
            return true;
        } catch (MpiException refused) {
            return false;
        } finally {
            target.buffers.forEach(FrameTarget::checkGuards);
        }
    }

    private void play(byte[] input) {
        post(1, 1);
        post(Comm.ANY_SOURCE, 2);
        world.gateway.isend(world, new byte[BUFFER_BYTES], 0, BUFFER_BYTES, ElementType.BYTE, 1, 0);
        // No frame comes from rank 0, so this one stays open.
        OperationRequest idle = world.start(new Receive(world, "irecv").aim(new byte[0], 0, 0, ElementType.BYTE, 0, 0));
        for (int frame = 0; frame < Math.min(MOST_FRAMES, input.length / FRAME_BYTES); frame++) {
            if (input[frame * FRAME_BYTES] == 0) {
                post(Comm.ANY_SOURCE, Comm.ANY_TAG);
            } else {
                due = ByteBuffer.wrap(input, frame * FRAME_BYTES, FRAME_BYTES);
                idle.progress();
                assertEquals(null, due, "the engine did not poll");
            }
        }
        post(Comm.ANY_SOURCE, Comm.ANY_TAG);
        for (OperationRequest receive : receives) {
            if (receive.isOver() && !receive.hasFailed()) {
                Status status = receive.await();
                assertEquals(1, status.source());
                assertTrue(status.bytes() >= 0 && status.bytes() <= BUFFER_BYTES, status::toString);
            }
        }
    }

    private void post(int source, int tag) {
        byte[] buffer = new byte[BUFFER_BYTES + 2 * GUARD_BYTES];
        Arrays.fill(buffer, GUARD);
        buffers.add(buffer);
        receives.add(world.start(
                new Receive(world, "irecv").aim(buffer, GUARD_BYTES, BUFFER_BYTES, ElementType.BYTE, source, tag)));
    }

    private static void checkGuards(byte[] buffer) {
        for (int i = 0; i < GUARD_BYTES; i++) {
            assertTrue(buffer[i] == GUARD && buffer[buffer.length - 1 - i] == GUARD, "written outside the buffer");
        }
    }

    @Override
    public int poll(Effort effort) {
        ByteBuffer frame = due;
        if (frame == null) {
            return 0;
        }
        due = null;
        int kind = frame.get() & 0xFF;
        long first = frame.getLong();
        long second = frame.getLong();
        int bytes = frame.get() & 0xFF;
        sink.onFrame(1, kind, first, second, Payload.of(MemorySegment.ofArray(new byte[bytes])), 0, bytes);
        return 1;
    }

    @Override
    public void attach(FrameSink engine) {
        sink = engine;
    }

    @Override
    public int pieceBytes(long messageBytes) {
        return MIN_PAYLOAD;
    }

    @Override
    public long eagerLimit() {
        return MIN_PAYLOAD;
    }

    @Override
    public boolean trySend(int peer, int kind, long first, long second, Object base, long offset, int bytes) {
        return true;
    }

    @Override
    public BulkMover bulk(int peer) {
        return null;
    }

    @Override
    public boolean watch(Interest interest) {
        return true;
    }

    @Override
    public void block(long nanos) {}

    @Override
    public void wake() {}

    @Override
    public boolean hasLeft(int peer) {
        return false;
    }

    @Override
    public boolean leave() {
        return true;
    }

    @Override
    public void addCounters(Map<String, Long> counters) {}

    @Override
    public void close() {}
}
