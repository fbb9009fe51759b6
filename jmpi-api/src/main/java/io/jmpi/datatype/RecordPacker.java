package io.jmpi.datatype;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An array of records. A null element reads as zeros.
 *
 * <p>A record is made whole, but a piece of a message may end inside one, and a collective may send the part on before
 * the rest has come. So the bytes of such a record are kept, since its constructor may refuse or change half a value.
 */
public final class RecordPacker extends Packer {
    private final @Nullable Object[] records;
    private final RecordType type;
    private final int size;

    /** By index. Guarded by this, as are the elements. */
    private final Map<Integer, Torn> torn = new HashMap<>();

    private static final class Torn {
        final MemorySegment bytes;

        /** The element that the bytes stand for; they are stale once the array holds another. */
        @Nullable
        Object element;

        /** The bytes that have come, in any order. */
        final BitSet filled = new BitSet();

        Torn(MemorySegment bytes, @Nullable Object element) {
            this.bytes = bytes;
            this.element = element;
        }
    }

    public RecordPacker(@Nullable Object[] records, RecordType type) {
        this.records = records;
        this.type = type;
        size = (int) type.datatype.size();
    }

    @Override
    public synchronized void pack(long position, MemorySegment to, long toOffset, long bytes) {
        int index = (int) (position / size);
        for (long done = 0, inside = position % size, length; done < bytes; done += length, inside = 0, index++) {
            length = Math.min(bytes - done, size - inside);
            Object record = records[index];
            if (length == size && record != null && torn.isEmpty()) {
                type.write(record, to, toOffset + done);
            } else {
                MemorySegment.copy(bytesOf(index).bytes, inside, to, toOffset + done, length);
            }
        }
    }

    @Override
    public synchronized void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
        int index = (int) (position / size);
        for (long done = 0, inside = position % size, length; done < bytes; done += length, inside = 0, index++) {
            length = Math.min(bytes - done, size - inside);
            if (length == size) {
                records[index] = type.read(from, fromOffset + done);
            } else {
                unpackPart(from, fromOffset + done, index, inside, length);
            }
        }
    }

    private void unpackPart(MemorySegment from, long fromOffset, int index, long inside, long length) {
        Torn part = bytesOf(index);
        MemorySegment.copy(from, fromOffset, part.bytes, inside, length);
        int first = (int) inside;
        int end = (int) (inside + length);
        if (!part.filled.get(first, end).isEmpty()) {
            part.filled.clear(); // those were of an earlier message
        }
        part.filled.set(first, end);
        if (part.filled.cardinality() == size) {
            torn.remove(index);
            records[index] = type.read(part.bytes, 0);
            return;
        }
        torn.put(index, part);
        try {
            part.element = type.read(part.bytes, 0); // the message may end here
            records[index] = part.element;
        } catch (IllegalStateException halfAValue) {
            // The part that completes it will try again.
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private Torn bytesOf(int index) {
        Object record = records[index];
        Torn kept = torn.get(index);
        if (kept != null && kept.element == record) {
            return kept;
        }
        torn.remove(index);
        Torn fresh = new Torn(MemorySegment.ofArray(new byte[size]), record);
        if (record != null) {
            type.write(record, fresh.bytes, 0);
        }
        return fresh;
    }

    @Override
    public Object storage() {
        return records;
    }
}
