package io.jmpi.tests.window;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A window of zeroed longs in one of the ways to make one, with a way to read the own part behind its back. */
final class Exposed {
    enum Way {
        ALLOCATED,
        ALLOCATED_BYTES,
        ARRAY,
        SEGMENT,
        SWAPPED_BUFFER,
        DYNAMIC
    }

    final Window window;
    private final Supplier<long[]> contents;
    private final long[] origins;

    private Exposed(Comm comm, Way way, int count) {
        origins = new long[comm.size()];
        long[] array = new long[count];
        switch (way) {
            case ALLOCATED, ALLOCATED_BYTES -> {
                window = way == Way.ALLOCATED
                        ? Window.allocate(comm, count, Datatype.LONG)
                        : Window.allocate(comm, 8L * count, 1);
                contents = () -> window.memory().toArray(ValueLayout.JAVA_LONG);
            }
            case ARRAY -> {
                window = Window.create(comm, Buf.of(array));
                contents = array::clone;
            }
            case SEGMENT -> {
                MemorySegment segment = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, count);
                window = Window.create(comm, Buf.of(segment, Datatype.BYTE), 4);
                contents = () -> segment.toArray(ValueLayout.JAVA_LONG);
            }
            case SWAPPED_BUFFER -> {
                LongBuffer buffer = ByteBuffer.allocateDirect(8 * count)
                        .order(ByteOrder.BIG_ENDIAN)
                        .asLongBuffer();
                window = Window.create(comm, Buf.of(buffer));
                contents = () -> {
                    buffer.get(0, array);
                    return array.clone();
                };
            }
            default -> {
                window = Window.dynamic(comm);
                window.attach(Buf.of(new byte[100 * comm.rank()]));
                comm.allgather(Buf.of(new long[] {window.attach(Buf.of(array))}), Buf.of(origins));
                contents = array::clone;
            }
        }
    }

    static void inEveryWay(Comm comm, int count, Consumer<Exposed> check) {
        for (Way way : Way.values()) {
            Exposed exposed = new Exposed(comm, way, count);
            try {
                check.accept(exposed);
            } catch (AssertionError e) {
                throw new AssertionError(way + " on rank " + comm.rank() + ": " + e.getMessage(), e);
            }
            exposed.window.free();
        }
    }

    /** The displacement of a rank's long. */
    long at(int rank, long index) {
        return origins[rank] + index * Long.BYTES / window.unit(rank);
    }

    long[] contents() {
        return contents.get();
    }
}
