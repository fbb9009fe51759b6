package io.jmpi.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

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
    /** Records pass through an array that stays in the first-level cache, so the generated loops see one kind of memory. */
    private static final int STAGE_BYTES = 8192;

    private final @Nullable Object[] records;
    private final RecordType type;
    private final int size;

    /** By index. Guarded by this, as are the elements and the stage. */
    private final Map<Integer, Torn> torn = new HashMap<>();

    private byte[] stage = {};

    private static final class Torn {
        final byte[] bytes;

        /** The element that the bytes stand for; they are stale once the array holds another. */
        @Nullable
        Object element;

        /** The bytes that have come, in any order. */
        final BitSet filled = new BitSet();

        Torn(byte[] bytes, @Nullable Object element) {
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
        for (long done = 0, length; done < bytes; done += length) {
            int index = (int) ((position + done) / size);
            int inside = (int) ((position + done) % size);
            int whole = inside == 0 && torn.isEmpty() ? stageFor(bytes - done) : 0;
            if (whole > 0) {
                length = (long) whole * size;
                type.write(records, index, whole, stage);
            } else {
                length = Math.min(bytes - done, size - inside);
            }
            MemorySegment.copy(
                    whole > 0 ? stage : bytesOf(index, true).bytes, inside, to, JAVA_BYTE, toOffset + done, (int)
                            length);
        }
    }

    @Override
    public synchronized void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
        for (long done = 0, length; done < bytes; done += length) {
            int index = (int) ((position + done) / size);
            int inside = (int) ((position + done) % size);
            int whole = inside == 0 ? stageFor(bytes - done) : 0;
            if (whole > 0) {
                length = (long) whole * size;
                MemorySegment.copy(from, JAVA_BYTE, fromOffset + done, stage, 0, (int) length);
                type.read(records, index, whole, stage);
            } else {
                length = Math.min(bytes - done, size - inside);
                unpackPart(from, fromOffset + done, index, inside, (int) length);
            }
        }
    }

    /** How many whole records of so many bytes go through the stage next. */
    private int stageFor(long bytes) {
        int count = (int) (Math.min(bytes, STAGE_BYTES) / size);
        if (stage.length < count * size) {
            stage = new byte[count * size];
        }
        return count;
    }

    private void unpackPart(MemorySegment from, long fromOffset, int index, int inside, int length) {
        Torn part = bytesOf(index, false);
        MemorySegment.copy(from, JAVA_BYTE, fromOffset, part.bytes, inside, length);
        if (!part.filled.get(inside, inside + length).isEmpty()) {
            part.filled.clear(); // those were of an earlier message
        }
        part.filled.set(inside, inside + length);
        if (part.filled.cardinality() == size) {
            torn.remove(index);
            type.read(records, index, 1, part.bytes);
            return;
        }
        torn.put(index, part);
        try {
            type.read(records, index, 1, part.bytes); // the message may end here
            part.element = records[index];
        } catch (IllegalStateException halfAValue) {
            // The part that completes it will try again.
        }
    }

    /** An element that cannot be read fails only a {@code sending} call, since any other is about to replace it. */
    @SuppressWarnings("ReferenceEquality")
    private Torn bytesOf(int index, boolean sending) {
        Torn kept = torn.get(index);
        if (kept != null && kept.element == records[index]) {
            return kept;
        }
        torn.remove(index);
        Torn fresh = new Torn(new byte[size], records[index]);
        try {
            type.write(records, index, 1, fresh.bytes);
        } catch (IllegalStateException e) {
            if (sending) {
                throw e;
            }
        }
        return fresh;
    }

    @Override
    public Object storage() {
        return records;
    }
}
