package io.jmpi.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves bytes between a segment and any base of a {@link BufView}. */
public final class Bases {
    private static final int BOUNCE_BYTES = 8192;

    private Bases() {}

    static ElementType<?> primitiveOf(Class<?> element) {
        for (ElementType<?> type : ElementType.ALL) {
            if (type.arrayClass().componentType() == element) {
                return type;
            }
        }
        throw new MpiException(ErrorClass.TYPE, element.getTypeName() + " is not a primitive type");
    }

    /** Null for a packer or booleans. */
    public static @Nullable MemorySegment segmentOf(Object base) {
        return switch (base) {
            case MemorySegment segment -> segment;
            case double[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            case byte[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case float[] array -> MemorySegment.ofArray(array);
            case short[] array -> MemorySegment.ofArray(array);
            case char[] array -> MemorySegment.ofArray(array);
            default -> null;
        };
    }

    /** Copies from the base to the wire if {@code packing}, and else the other way. */
    public static void move(Object base, long at, MemorySegment wire, long wireAt, long bytes, boolean packing) {
        if (base instanceof Packer packer) {
            if (packing) {
                packer.pack(at, wire, wireAt, bytes);
            } else {
                packer.unpack(wire, wireAt, at, bytes);
            }
        } else if (base instanceof boolean[] array) {
            moveBooleans(array, (int) at, wire, wireAt, bytes, packing);
        } else {
            MemorySegment own = Objects.requireNonNull(segmentOf(base));
            MemorySegment.copy(
                    packing ? own : wire, packing ? at : wireAt, packing ? wire : own, packing ? wireAt : at, bytes);
        }
    }

    private static void moveBooleans(
            boolean[] array, int at, MemorySegment wire, long wireAt, long bytes, boolean packing) {
        for (int i = 0; i < bytes; i++) {
            if (packing) {
                wire.set(JAVA_BYTE, wireAt + i, (byte) (array[at + i] ? 1 : 0));
            } else {
                array[at + i] = wire.get(JAVA_BYTE, wireAt + i) != 0;
            }
        }
    }

    /** Copies between the elements of a view and the start of a buffer of bytes. */
    static long pack(BufView<?> data, BufView<?> packed, boolean packing) {
        long bytes = data.bytes();
        if (packed.bytes() < bytes) {
            throw new MpiException(
                    packing ? ErrorClass.TRUNCATE : ErrorClass.COUNT,
                    "the elements take " + bytes + " bytes, but the packed buffer has " + packed.bytes());
        }
        Object target = (packing ? packed : data).base();
        if ((target instanceof Packer packer ? packer.storage() : target) instanceof MemorySegment segment
                && segment.isReadOnly()) {
            throw new MpiException(ErrorClass.BUFFER, "the buffer is read-only");
        }
        BufView<?> used = new BufView<>(packed.base(), packed.offset(), bytes, packed.type());
        Overlap.refuse(packing ? data : used, packing ? used : data);
        try {
            copy(data, packed, packing);
        } catch (IllegalStateException | WrongThreadException e) {
            throw new MpiException(ErrorClass.BUFFER, "a buffer cannot be used: " + e.getMessage(), e);
        }
        return bytes;
    }

    private static void copy(BufView<?> data, BufView<?> packed, boolean packing) {
        MemorySegment plain = segmentOf(packed.base());
        if (plain != null) {
            move(data.base(), data.offset(), plain, packed.offset(), data.bytes(), packing);
            return;
        }
        BufView<?> from = packing ? data : packed;
        BufView<?> to = packing ? packed : data;
        MemorySegment bounce = MemorySegment.ofArray(new byte[BOUNCE_BYTES]);
        for (long done = 0; done < data.bytes(); done += BOUNCE_BYTES) {
            long piece = Math.min(BOUNCE_BYTES, data.bytes() - done);
            move(from.base(), from.offset() + done, bounce, 0, piece, true);
            move(to.base(), to.offset() + done, bounce, 0, piece, false);
        }
    }
}
