package io.jmpi.tests.rdma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What RDMA moves, registers and copies, in a ring of ranks that all talk through libfabric. The argument says whether
 * that is a {@code device} or runs on {@code sockets}. Rank 0 prints the name of each check that has passed.
 * It counts registrations, so it must come first in its job.
 */
public final class RdmaChecks {
    public static final String OUTPUT = "arenas\narrays\nepochs\nbuffers\nrevocation\n";

    private static final int LONGS = 1 << 17;
    private static final long BYTES = 8L * LONGS;

    /** What barriers, locks and the protocol's own frames may add to a count of bytes. */
    private static final long SLACK = 16 << 10;

    private static final long STAGING_BYTES = (4 << 20) + (132 << 10);

    private final Comm world;
    private final boolean device;

    /** Whether puts are writes. On other providers they are messages. */
    private final boolean writes;

    private final int next;
    private final int previous;
    private Map<String, Long> marked = Map.of();

    private RdmaChecks(Comm world, boolean device) {
        this.world = world;
        this.device = device;
        writes = Stream.of("opx", "shm").noneMatch(name -> world.counters().containsKey("fabric.provider." + name));
        next = (world.rank() + 1) % world.size();
        previous = (world.rank() + world.size() - 1) % world.size();
    }

    static void main(String[] args) {
        Mpi.run(world -> run(world, args[0].equals("device")));
    }

    public static void run(Comm world, boolean device) {
        RdmaChecks checks = new RdmaChecks(world, device);
        checks.passes("arenas", checks::arenasAreRegisteredOnce);
        checks.passes("arrays", checks::arraysGoInLargePieces);
        checks.passes("epochs", checks::eachEpochCompletesItsAccesses);
        checks.passes("buffers", checks::allKindsOfBufferWork);
        checks.passes("revocation", checks::aRevokedWindowBreaksNoConnection);
    }

    private void passes(String name, Runnable check) {
        check.run();
        world.barrier();
        if (world.rank() == 0) {
            IO.println(name);
        }
    }

    private void mark() {
        marked = world.counters();
        world.barrier();
    }

    private long grown(String counter) {
        return world.counters().get("fabric." + counter) - marked.get("fabric." + counter);
    }

    private void assertGrownByAbout(long least, String counter) {
        long grown = grown(counter);
        assertTrue(grown >= least && grown < least + SLACK, counter + " grew by " + grown + ", not " + least);
    }

    static long[] pattern(int rank, int round, int count) {
        long[] data = new long[count];
        for (int i = 0; i < count; i++) {
            data[i] = (long) rank << 48 | (long) round << 32 | i;
        }
        return data;
    }

    private long[] own(int round) {
        return pattern(world.rank(), round, LONGS);
    }

    private static Buf<?> longs(MemorySegment segment) {
        return Buf.of(segment, Datatype.LONG);
    }

    private void shift(Buf<?> out, Buf<?> in) {
        Request.awaitAll(world.irecv(in, previous, 0), world.isend(out, next, 0));
    }

    /** Later arenas are likely to get the addresses of earlier ones. */
    private void arenasAreRegisteredOnce() {
        for (int life = 0; life < 3; life++) {
            mark();
            try (Arena arena = world.newArena()) {
                MemorySegment block = arena.allocate(2 * BYTES + 64, 8);
                for (int round = 0; round < 3; round++) {
                    MemorySegment out = block.asSlice(8L * round, BYTES);
                    MemorySegment in = block.asSlice(BYTES + 32 + 8L * round, BYTES);
                    shift(longs(out.copyFrom(MemorySegment.ofArray(own(3 * life + round)))), longs(in));
                    assertArrayEquals(pattern(previous, 3 * life + round, LONGS), in.toArray(JAVA_LONG));
                }
                assertEquals(1, grown("registrations"));
                assertEquals(block.byteSize(), grown("bytes.registered"));
                assertEquals(3 * BYTES, grown("bytes.pulled"));
                assertGrownByAbout(0, "bytes.copied");
            }
            assertEquals(0, grown("bytes.registered"));
        }
    }

    private void arraysGoInLargePieces() {
        int rounds = 6;
        long[] in = new long[LONGS];
        mark();
        for (int round = 0; round < rounds; round++) {
            shift(Buf.of(own(round)), Buf.of(in));
            assertArrayEquals(pattern(previous, round, LONGS), in);
        }
        if (device) {
            // A short tail goes in a packet if the pipeline has run empty.
            assertTrue(grown("bytes.staged") > rounds * (BYTES - SLACK), "staged " + grown("bytes.staged"));
            assertTrue(grown("packets.sent") < rounds * BYTES / (32L << 10), grown("packets.sent") + " packets");
            assertTrue(grown("registrations") <= 8, grown("registrations") + " registrations");
            assertTrue(grown("bytes.registered") <= STAGING_BYTES);
            assertGrownByAbout(2L * rounds * BYTES, "bytes.copied");
        } else {
            assertEquals(0, grown("bytes.staged"));
        }
    }

    /** A rank reads its own part as soon as each kind of synchronization allows. */
    private void eachEpochCompletesItsAccesses() {
        mark();
        long registered;
        try (Arena arena = world.newArena();
                Window window = Window.allocate(world, LONGS, Datatype.LONG)) {
            assertEquals(1, grown("registrations"));
            MemorySegment data = arena.allocate(JAVA_LONG, LONGS);
            for (int round = 0; round < 4; round++) {
                data.copyFrom(MemorySegment.ofArray(own(round)));
                putInEpoch(window, round, longs(data));
                window.sync();
                assertArrayEquals(
                        pattern(previous, round, LONGS), window.memory().toArray(JAVA_LONG));
                world.barrier();
            }
            window.lockShared(next);
            window.get(longs(data.fill((byte) 0)), next, 0);
            window.unlock(next);
            assertArrayEquals(own(3), data.toArray(JAVA_LONG));
            shift(longs(window.memory()), longs(data));

            assertEquals(writes ? 4 * BYTES : 0, grown("bytes.put"));
            assertEquals(BYTES, grown("bytes.got"));
            assertEquals(writes ? BYTES : 5 * BYTES, grown("bytes.pulled"));
            assertGrownByAbout(0, "bytes.copied");
            assertTrue(
                    grown("registrations") <= (device ? 3 : writes ? 1 : 2),
                    "the part; the arena, and a buffer to confirm puts");
            registered = grown("bytes.registered");
        }
        assertEquals(registered - (device || !writes ? 2 : 1) * BYTES, grown("bytes.registered"));
    }

    private void putInEpoch(Window window, int kind, Buf<?> data) {
        switch (kind) {
            case 0 -> {
                window.fence();
                window.put(data, next, 0);
                window.fence(Window.Promise.NO_SUCCEED);
            }
            case 1 -> {
                Group all = world.group();
                window.post(all.include(previous));
                window.start(all.include(next));
                window.put(data, next, 0);
                window.complete();
                window.await();
            }
            case 2 -> {
                window.lock(next);
                window.put(data, next, 0);
                window.unlock(next);
                world.barrier();
            }
            default -> {
                window.lockAll(Window.Promise.NO_CHECK);
                window.put(data, next, 0);
                window.flush(next);
                world.barrier();
                window.unlockAll();
            }
        }
    }

    private void allKindsOfBufferWork() {
        try (Window window = Window.allocate(world, LONGS + 1, Datatype.LONG)) {
            mark();
            window.lockAll();
            long[] back = new long[LONGS];
            window.rput(Buf.of(own(7)), next, 0).await();
            window.accumulate(Buf.of(new long[] {5}), Op.SUM, next, LONGS);
            window.flush(next);
            window.rget(Buf.of(back), next, 0).await();
            assertArrayEquals(own(7), back);
            assertEquals(writes ? BYTES : 0, grown("bytes.put"));
            assertEquals(BYTES, grown("bytes.got"));

            long[][] words = new long[100][1];
            for (int i = 0; i < words.length; i++) {
                window.get(Buf.of(words[i]), next, LONGS - i);
            }
            window.flushLocal(next);
            for (int i = 0; i < words.length; i++) {
                assertEquals(i == 0 ? 5 : back[LONGS - i], words[i][0]);
            }
            assertEquals(BYTES + (device ? 800 : 0), grown("bytes.got"));

            // Every second long of the buffer, into runs of 32 KiB with gaps between them.
            long[] spread = own(8);
            Datatype<?> blocks = Datatype.LONG.vector(16, 4096, 8192);
            window.put(Buf.of(spread).as(Datatype.LONG.vector(LONGS / 2, 1, 2), 0, 1), next, 0, 1, blocks);
            window.flush(next);
            assertEquals(writes ? BYTES + (device ? BYTES / 2 : 0) : 0, grown("bytes.put"));
            long[] expected = back.clone();
            for (int i = 0; i < LONGS / 2; i++) {
                expected[i / 4096 * 8192 + i % 4096] = spread[2 * i];
            }

            Arrays.fill(back, 0);
            Request get;
            try (Arena arena = world.newArena()) {
                get = window.rget(longs(arena.allocate(JAVA_LONG, LONGS)), next, 0);
            }
            assertEquals(2 * BYTES + (device ? 800 : 0), grown("bytes.got"), "the arena's close has waited");
            get.await();
            window.get(Buf.of(back), next, 0);
            window.unlockAll();
            assertArrayEquals(expected, back);
        }
    }

    /** Rank 0 frees its part at once, while the others still put. */
    private void aRevokedWindowBreaksNoConnection() {
        try (Comm comm = world.dup()) {
            Window window = Window.allocate(comm, LONGS, Datatype.LONG);
            mark();
            window.lockAll();
            long[] data = own(9);
            window.put(Buf.of(data), 0, 0);
            window.flushAll();
            long registered = grown("bytes.registered");
            world.barrier();
            if (world.rank() == 0) {
                comm.revoke();
            }
            MpiException barred = assertThrows(MpiException.class, () -> {
                while (true) {
                    window.put(Buf.of(data), 0, 0);
                    window.flush(0);
                }
            });
            assertEquals(ErrorClass.REVOKED, barred.errorClass(), barred::toString);
            assertEquals(
                    ErrorClass.REVOKED,
                    assertThrows(MpiException.class, window::close).errorClass());
            if (world.rank() == 0 && writes) { // or else the pipeline may have taken more buffers
                assertEquals(registered - BYTES, grown("bytes.registered"));
            }
        }
        assertEquals(world.size(), world.allreduce(1, Op.SUM));
    }
}
