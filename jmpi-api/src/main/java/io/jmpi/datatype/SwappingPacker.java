package io.jmpi.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Elements that are stored in the byte order that the machine does not use. */
public final class SwappingPacker extends Packer {
    private static final ByteOrder FOREIGN_ORDER =
            ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

    private final MemorySegment storage;
    private final ValueLayout sent;
    private final ValueLayout stored;
    private final long lastByte;

    public SwappingPacker(MemorySegment storage, ElementType<?> type) {
        this.storage = storage;
        sent = switch (type.shift()) {
            case 1 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case 2 -> ValueLayout.JAVA_INT_UNALIGNED;
            default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
        stored = sent.withOrder(FOREIGN_ORDER);
        lastByte = type.size() - 1;
    }

    @Override
    public void pack(long position, MemorySegment to, long toOffset, long bytes) {
        if (((position | bytes) & lastByte) == 0) {
            MemorySegment.copy(storage, stored, position, to, sent, toOffset, bytes / sent.byteSize());
            return;
        }
        for (long i = 0; i < bytes; i++) {
            MemorySegment.copy(storage, (position + i) ^ lastByte, to, toOffset + i, 1);
        }
    }

    @Override
    public void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
        if (((position | bytes) & lastByte) == 0) {
            MemorySegment.copy(from, sent, fromOffset, storage, stored, position, bytes / sent.byteSize());
            return;
        }
        for (long i = 0; i < bytes; i++) {
            MemorySegment.copy(from, fromOffset + i, storage, (position + i) ^ lastByte, 1);
        }
    }

    @Override
    void cover(long position, long bytes, Coverage into) {
        cover(storage, 0, lastByte + 1, position, bytes, into);
    }

    /** Adds a range of the swapped elements that start at {@code at}. It may begin and end inside one. */
    static void cover(Object base, long at, long elementBytes, long position, long bytes, Coverage into) {
        long head = Math.min(bytes, Math.floorMod(-position, elementBytes));
        long tail = (bytes - head) % elementBytes;
        long last = elementBytes - 1;
        into.add(base, at + ((position + head - 1) ^ last), head);
        into.add(base, at + position + head, bytes - head - tail);
        into.add(base, at + ((position + bytes - 1) ^ last), tail);
    }

    @Override
    public Object storage() {
        return storage;
    }
}
