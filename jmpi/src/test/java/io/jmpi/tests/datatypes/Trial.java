package io.jmpi.tests.datatypes;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** One random datatype over one kind of memory, checked against an interpreter that moves a byte at a time. */
final class Trial {
    private enum Kind {
        BYTES,
        NATIVE,
        SWAPPED,
        DOUBLES,
        LONGS,
        FLOATS,
        INTS
    }

    private final Random random;
    private final Kind kind;
    private final Model model;
    private final long count;
    private final List<Model.Entry> entries;
    private final long origin;
    private final int memoryBytes;
    private final int messageBytes;

    Trial(long seed) {
        random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
        kind = Kind.values()[random.nextInt(Kind.values().length)];
        List<Datatype<?>> leaves = switch (kind) {
            case DOUBLES -> List.of(Datatype.DOUBLE);
            case LONGS -> List.of(Datatype.LONG);
            case FLOATS -> List.of(Datatype.FLOAT);
            case INTS -> List.of(Datatype.INT);
            default -> Model.PRIMITIVES;
        };
        model = Model.random(random, random.nextInt(1, 5), leaves);
        // Now and then enough for many pieces, and for a rendezvous.
        count = random.nextInt(12) == 0 ? 1 + 50_000 / (model.entries().size() + 20) : random.nextInt(1, 4);
        entries = model.times(count);
        origin = Math.ceilDiv(Math.max(0, -first(entries)), 8) * 8;
        memoryBytes = (int) Math.ceilDiv(Math.max(0, origin + end(entries)), 8) * 8;
        messageBytes = entries.stream()
                .mapToInt(entry -> (int) entry.primitive().size())
                .sum();
    }

    private static long first(List<Model.Entry> entries) {
        return entries.stream().mapToLong(Model.Entry::at).min().orElse(0);
    }

    private static long end(List<Model.Entry> entries) {
        return entries.stream().mapToLong(Model.Entry::end).max().orElse(0);
    }

    void checkBounds() {
        Datatype<?> type = model.type();
        assertEquals(messageBytes / count, type.size());
        assertEquals(model.lower(), type.lowerBound());
        assertEquals(model.extent(), type.extent());
        assertEquals(first(model.entries()), type.trueLowerBound());
        assertEquals(end(model.entries()) - first(model.entries()), type.trueExtent());
        if (messageBytes > 0) {
            long lowest = first(entries);
            int span = (int) (end(entries) - lowest);
            assertEquals(
                    messageBytes,
                    Buf.of(new byte[span]).as(type, -lowest, count).bytes());
            assertThrows(MpiException.class, () -> Buf.of(new byte[span - 1]).as(type, -lowest, count));
            assertThrows(MpiException.class, () -> Buf.of(new byte[span]).as(type, -lowest - 1, count));
        }
    }

    void checkPacking() {
        byte[] memory = noise(memoryBytes);
        byte[] packed = new byte[messageBytes];
        use(memory, data -> assertEquals(messageBytes, data.pack(Buf.of(packed))));
        assertArrayEquals(gathered(memory), packed);
        byte[] message = noise(messageBytes);
        checkStoring(message, memory, data -> data.unpack(Buf.of(message)));
    }

    /** A type that holds a byte twice is refused, and nothing is stored. */
    private void checkStoring(byte[] message, byte[] memory, Consumer<Buf<?>> store) {
        BitSet held = new BitSet();
        entries.forEach(entry -> held.set((int) (origin + entry.at()), (int) (origin + entry.end())));
        if (held.cardinality() == messageBytes) {
            assertArrayEquals(scattered(message, memory), use(memory, store));
        } else {
            assertArrayEquals(
                    memory, use(memory, data -> assertFails(ErrorClass.BUFFER, "overlap", () -> store.accept(data))));
        }
    }

    /** Each rank sends to the next: first from the type into bytes, and then from bytes into the type. */
    void checkMessages(Comm comm) {
        int next = (comm.rank() + 1) % comm.size();
        byte[] memory = noise(memoryBytes);
        byte[] received = new byte[messageBytes];
        use(memory, data -> comm.sendrecv(data, next, 1, Buf.of(received), Comm.ANY_SOURCE, 1));
        assertArrayEquals(gathered(memory), received);
        byte[] message = noise(messageBytes);
        int previous = (comm.rank() + comm.size() - 1) % comm.size();
        checkStoring(message, memory, data -> {
            Status status = comm.sendrecv(Buf.of(message), next, 2, data, previous, 2);
            assertEquals(messageBytes == 0 ? 0 : count, status.count());
            assertEquals(entries.size(), status.basicCount(model.type()));
        });
        comm.barrier();
    }

    /** No bits of a NaN, which a copy need not keep. */
    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (bytes[i] & ~0x40);
        }
        return bytes;
    }

    private int place(Model.Entry entry, int index) {
        return (int) (origin + (kind == Kind.SWAPPED ? entry.end() - 1 - index : entry.at() + index));
    }

    private byte[] gathered(byte[] memory) {
        ByteBuffer message = ByteBuffer.allocate(messageBytes);
        for (Model.Entry entry : entries) {
            for (int i = 0; i < entry.primitive().size(); i++) {
                message.put(memory[place(entry, i)]);
            }
        }
        return message.array();
    }

    private byte[] scattered(byte[] message, byte[] before) {
        byte[] memory = before.clone();
        int position = 0;
        for (Model.Entry entry : entries) {
            for (int i = 0; i < entry.primitive().size(); i++) {
                memory[place(entry, i)] = message[position++];
            }
        }
        return memory;
    }

    /** Runs the action on a copy of the content in this trial's kind of memory, and returns what that holds then. */
    private byte[] use(byte[] content, Consumer<Buf<?>> action) {
        MemorySegment memory = switch (kind) {
            case BYTES, SWAPPED -> MemorySegment.ofArray(new byte[memoryBytes]);
            case NATIVE -> Arena.ofAuto().allocate(memoryBytes);
            case DOUBLES -> MemorySegment.ofArray(new double[memoryBytes / 8]);
            case LONGS -> MemorySegment.ofArray(new long[memoryBytes / 8]);
            case FLOATS -> MemorySegment.ofArray(new float[memoryBytes / 4]);
            case INTS -> MemorySegment.ofArray(new int[memoryBytes / 4]);
        };
        memory.copyFrom(MemorySegment.ofArray(content));
        Datatype<?> type = model.type();
        ByteOrder foreign =
                ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        action.accept(
                switch (memory.heapBase().orElse(memory)) {
                    case byte[] array
                    when kind == Kind.SWAPPED -> Buf.of(ByteBuffer.wrap(array).order(foreign), type, origin, count);
                    case byte[] array -> Buf.of(array).as(type, origin, count);
                    case double[] array -> Buf.of(array).as(type, origin / 8, count);
                    case long[] array -> Buf.of(array).as(type, origin / 8, count);
                    case float[] array -> Buf.of(array).as(type, origin / 4, count);
                    case int[] array -> Buf.of(array).as(type, origin / 4, count);
                    default -> Buf.of(memory, type, origin, count);
                });
        return memory.toArray(ValueLayout.JAVA_BYTE);
    }
}
