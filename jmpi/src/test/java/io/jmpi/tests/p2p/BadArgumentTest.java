package io.jmpi.tests.p2p;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.Comm.ANY_TAG;
import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.assertFails;
import static io.jmpi.tests.p2p.Checks.assertStatus;
import static io.jmpi.tests.p2p.Checks.inThread;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** A bad argument throws before anything is sent, names the value, and leaves the communicator usable. */
class BadArgumentTest {
    private final Buf<int[]> data = Buf.of(new int[4]);

    private static void assertUsableAndQuiet(Comm world) {
        int peer = 1 - world.rank();
        int[] value = {world.rank()};
        assertStatus(peer, 77, 1, world.sendrecv(Buf.of(value), peer, 77, ANY_SOURCE, ANY_TAG));
        assertEquals(peer, value[0]);
    }

    @MpiTest
    void ranks(Comm world) {
        int peer = 1 - world.rank();
        for (int rank : new int[] {2, -3, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
            List<Executable> calls = List.of(
                    () -> world.send(data, rank, 0),
                    () -> world.send(new int[1], rank, 0),
                    () -> world.ssend(data, rank, 0),
                    () -> world.recv(data, rank, 0),
                    () -> world.isend(data, rank, 0),
                    () -> world.irecv(data, rank, 0),
                    () -> world.persistent().send(data, rank, 0),
                    () -> world.persistent().recv(data, rank, 0),
                    () -> world.sendrecv(data, peer, 0, Buf.of(new int[4]), rank, 0),
                    () -> world.sendrecv(data, rank, 0, peer, ANY_TAG),
                    () -> world.probe(rank, 0),
                    () -> world.tryClaim(rank, 0));
            calls.forEach(call -> assertFails(ErrorClass.RANK, call, rank));
        }
        assertFails(ErrorClass.RANK, () -> world.send(data, ANY_SOURCE, 0));
        assertUsableAndQuiet(world);
    }

    @MpiTest
    void tags(Comm world) {
        int peer = 1 - world.rank();
        assertFails(ErrorClass.TAG, () -> world.send(data, peer, ANY_TAG), -1);
        assertFails(ErrorClass.TAG, () -> world.isend(data, peer, -9), -9);
        assertFails(ErrorClass.TAG, () -> world.recv(data, peer, -9), -9);
        assertFails(ErrorClass.TAG, () -> world.tryProbe(peer, -9), -9);
        assertFails(ErrorClass.TAG, () -> world.sendrecv(data, peer, 0, peer, -9), -9);
        assertUsableAndQuiet(world);
    }

    @Test
    void counts() {
        assertFails(ErrorClass.COUNT, () -> data.slice(2, 3), 2, 3, 4);
        assertFails(ErrorClass.COUNT, () -> data.slice(-1, 1), -1);
        assertFails(ErrorClass.COUNT, () -> data.slice(1, Long.MAX_VALUE), Long.MAX_VALUE);
        assertFails(ErrorClass.COUNT, () -> Buf.of(MemorySegment.ofArray(new byte[7]), Datatype.INT), 7);
    }

    @MpiTest
    void nullBuffers(Comm world) {
        int peer = 1 - world.rank();
        assertFails(ErrorClass.BUFFER, () -> world.send((Buf<?>) null, peer, 0), "null");
        assertFails(ErrorClass.BUFFER, () -> world.irecv(null, peer, 0), "null");
        assertFails(ErrorClass.BUFFER, () -> world.send((int[]) null, peer, 0), "null");
        assertFails(ErrorClass.BUFFER, () -> world.recv((double[]) null, peer, 0), "null");
        assertUsableAndQuiet(world);
    }

    @MpiTest
    void unwritableBuffers(Comm world) {
        int peer = 1 - world.rank();
        List<Buf<?>> readOnly = List.of(
                Buf.of(IntBuffer.allocate(4).asReadOnlyBuffer()),
                Buf.of(ByteBuffer.allocateDirect(16).asReadOnlyBuffer()),
                Buf.of(ByteBuffer.allocateDirect(16).asIntBuffer().asReadOnlyBuffer()),
                Buf.of(Arena.ofAuto().allocate(16).asReadOnly(), Datatype.INT));
        for (Buf<?> buf : readOnly) {
            assertFails(ErrorClass.BUFFER, () -> world.recv(buf, peer, ANY_TAG), "read-only");
            assertFails(ErrorClass.BUFFER, () -> world.sendrecv(buf, peer, 0, peer, 0), "read-only");
        }
        assertFails(
                ErrorClass.BUFFER,
                () -> world.sendrecv(data.slice(0, 3), peer, 0, data.slice(2, 2), peer, 0),
                "overlap");
        assertUsableAndQuiet(world);
    }

    @MpiTest
    @SuppressWarnings("MustBeClosedChecker") // The loop closes them.
    void closedAndConfinedSegments(Comm world) throws Exception {
        int peer = 1 - world.rank();
        for (Arena arena : List.of(Arena.ofShared(), Arena.ofConfined(), world.newArena())) {
            Buf<byte[]> closed = Buf.of(arena.allocate(LARGE), Datatype.BYTE);
            arena.close();
            assertFails(ErrorClass.BUFFER, () -> world.send(closed, peer, 0), "closed");
            assertFails(ErrorClass.BUFFER, () -> world.recv(closed, peer, ANY_TAG), "closed");
        }
        try (Arena arena = Arena.ofConfined()) {
            Buf<byte[]> confined = Buf.of(arena.allocate(8), Datatype.BYTE);
            assertFails(ErrorClass.BUFFER, () -> world.isend(confined, peer, 0), "confined");
            assertFails(ErrorClass.BUFFER, () -> world.irecv(confined, peer, ANY_TAG), "confined");
            assertFails(ErrorClass.BUFFER, () -> world.persistent().send(confined, peer, 0), "confined");
            inThread(() -> assertFails(ErrorClass.BUFFER, () -> world.send(confined, peer, 0), "confined"))
                    .get();
        }
        assertUsableAndQuiet(world);
    }

    @MpiTest
    void closedCommunicator(Comm world) {
        Comm copy = world.dup();
        copy.close();
        copy.close();
        assertFails(ErrorClass.COMM, () -> copy.send(data, 0, 0), "closed");
        assertFails(ErrorClass.COMM, () -> copy.irecv(data, 0, 0), "closed");
        assertFails(ErrorClass.COMM, () -> copy.tryProbe(0, 0), "closed");
        assertUsableAndQuiet(world);
    }
}
