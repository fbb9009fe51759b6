package io.jmpi.tests.cluster;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;

/** Rank 0 sends rank 1 a large array and then as much native memory. Rank 1 checks both, and prints how they came. */
final class InterfaceProbe {
    static final int BYTES = (1 << 20) + 3;

    private InterfaceProbe() {}

    static void main() {
        Mpi.run(InterfaceProbe::run);
    }

    static void run(Comm world) {
        byte[] expected = new byte[BYTES];
        new Random(1).nextBytes(expected);
        try (Arena arena = world.newArena()) {
            MemorySegment memory = arena.allocate(BYTES);
            if (world.rank() == 0) {
                world.send(expected, 1, 0);
                world.send(Buf.of(memory.copyFrom(MemorySegment.ofArray(expected)), Datatype.BYTE), 1, 0);
            } else if (world.rank() == 1) {
                receive(world, MemorySegment.ofArray(expected), memory);
            }
        }
    }

    private static void receive(Comm world, MemorySegment expected, MemorySegment memory) {
        byte[] array = new byte[BYTES];
        world.recv(array, 0, 0);
        long ofArray = pulled(world);
        world.recv(Buf.of(memory, Datatype.BYTE), 0, 0);
        if (expected.mismatch(MemorySegment.ofArray(array)) >= 0 || expected.mismatch(memory) >= 0) {
            throw new AssertionError("wrong bytes arrived");
        }
        IO.println("pulled " + ofArray + " of the array and " + (pulled(world) - ofArray) + " of native memory; "
                + world.counters());
    }

    private static long pulled(Comm world) {
        return world.counters().getOrDefault("fabric.bytes.pulled", -1L);
    }
}
