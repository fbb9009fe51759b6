package io.jmpi.bench.suite;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One rank's part in one benchmark at one size: it owns the buffers, and knows what they should hold. */
final class Point implements AutoCloseable {
    static final String ARRAY = "array";
    static final String NATIVE = "native";

    private static final int ALIGNMENT = 4096;

    /** The contents of a buffer of ints after so many repeats of the operation. */
    interface Expected {
        int at(int index, int repeats);
    }

    private record Watched(MemorySegment memory, IntUnaryOperator before, Expected after) {}

    final Comm world;
    final String benchmark;
    final String memory;
    final int bytes;
    final int count;
    final int rank;
    final int ranks;
    final int last;
    final boolean validated;

    private final Arena arena;
    private final List<Watched> watched = new ArrayList<>();
    private @Nullable Window window;

    Point(Comm world, String benchmark, String memory, int bytes, boolean validated) {
        this.world = world;
        this.benchmark = benchmark;
        this.memory = memory;
        this.bytes = bytes;
        this.validated = validated;
        count = bytes / Integer.BYTES;
        rank = world.rank();
        ranks = world.size();
        last = ranks - 1;
        arena = world.newArena();
    }

    /** What a rank sends at an index. It differs by both, so that data from a wrong rank or place shows. */
    static int datum(int rank, int index) {
        return (rank + 1) * 0x01000193 + index * 0x9E3779B1;
    }

    /** The sum of the first ranks' data. */
    static int sum(int ranks, int index) {
        int sum = 0;
        for (int rank = 0; rank < ranks; rank++) {
            sum += datum(rank, index);
        }
        return sum;
    }

    Buf<int[]> outgoing(int ints) {
        return allocate(ints, segment -> fill(segment, index -> datum(rank, index)));
    }

    Buf<int[]> incoming(int ints, IntUnaryOperator expected) {
        return allocate(
                ints,
                segment ->
                        watch(segment, index -> ~expected.applyAsInt(index), (index, _) -> expected.applyAsInt(index)));
    }

    Buf<int[]> incoming(int ints, Expected expected) {
        return allocate(ints, segment -> watch(segment, _ -> -1, expected));
    }

    /** Opens a window of {@link #count} ints, locked on all ranks. Only the last rank's part is watched. */
    Window window(IntUnaryOperator before, Expected after) {
        Window opened = Window.allocate(world, count, Datatype.INT);
        window = opened;
        opened.lockAll();
        if (rank == last) {
            watch(opened.memory().asSlice(0, bytes), before, after);
        }
        opened.sync();
        return opened;
    }

    /** Undoes the last transfers, so that one which moves nothing cannot pass. */
    void reset() {
        for (Watched each : watched) {
            fill(each.memory(), each.before());
        }
        syncWindow();
    }

    void check(int repeats) {
        syncWindow();
        for (Watched each : watched) {
            int ints = intsOf(each.memory());
            for (int index = 0; index < ints; index++) {
                int found = each.memory().getAtIndex(ValueLayout.JAVA_INT, index);
                int expected = each.after().at(index, repeats);
                if (found != expected) {
                    throw new ValidationFailure(benchmark, bytes, rank, (long) index * Integer.BYTES, expected, found);
                }
            }
        }
    }

    /** Collective, so it is not for a rank that has failed. */
    void freeWindow() {
        if (window != null) {
            window.unlockAll();
            window.free();
        }
    }

    @Override
    public void close() {
        arena.close();
    }

    private Buf<int[]> allocate(int ints, Consumer<MemorySegment> prepare) {
        if (memory.equals(NATIVE)) {
            MemorySegment segment = arena.allocate((long) ints * Integer.BYTES, ALIGNMENT);
            prepare.accept(segment);
            return Buf.of(segment, Datatype.INT);
        }
        int[] array = new int[ints];
        prepare.accept(MemorySegment.ofArray(array));
        return Buf.of(array);
    }

    private void watch(MemorySegment segment, IntUnaryOperator before, Expected after) {
        if (validated) {
            watched.add(new Watched(segment, before, after));
            fill(segment, before);
        }
    }

    private void syncWindow() {
        if (window != null) {
            window.sync();
        }
    }

    private static void fill(MemorySegment segment, IntUnaryOperator value) {
        int ints = intsOf(segment);
        for (int index = 0; index < ints; index++) {
            segment.setAtIndex(ValueLayout.JAVA_INT, index, value.applyAsInt(index));
        }
    }

    private static int intsOf(MemorySegment segment) {
        return (int) (segment.byteSize() / Integer.BYTES);
    }
}
