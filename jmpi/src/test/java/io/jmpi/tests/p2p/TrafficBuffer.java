package io.jmpi.tests.p2p;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.SplittableRandom;

/** The memory of one message of {@link RandomTraffic}, of a random kind and alignment. */
record TrafficBuffer(Buf<byte[]> buf, MemorySegment memory, Optional<Arena> arena) {
    @SuppressWarnings("MustBeClosedChecker") // release closes the arena.
    static TrafficBuffer allocate(Comm comm, SplittableRandom random, int bytes) {
        int offset = random.nextInt(9);
        return switch (random.nextInt(8)) {
            case 0 -> inArena(comm.newArena(), offset, bytes);
            case 1 -> inArena(Arena.ofShared(), offset, bytes);
            case 2 -> {
                ByteBuffer buffer = ByteBuffer.allocateDirect(offset + bytes).position(offset);
                yield new TrafficBuffer(Buf.of(buffer), MemorySegment.ofBuffer(buffer), Optional.empty());
            }
            default -> {
                byte[] array = new byte[offset + bytes];
                yield new TrafficBuffer(
                        Buf.of(array).slice(offset, bytes),
                        MemorySegment.ofArray(array).asSlice(offset),
                        Optional.empty());
            }
        };
    }

    private static TrafficBuffer inArena(Arena arena, int offset, int bytes) {
        MemorySegment memory = arena.allocate((long) offset + bytes).asSlice(offset);
        return new TrafficBuffer(Buf.of(memory, Datatype.BYTE), memory, Optional.of(arena));
    }

    /** Overwrites the memory first, so that a transfer that is reported complete too early shows. */
    void release() {
        memory.fill((byte) 0x5a);
        arena.ifPresent(Arena::close);
    }
}
