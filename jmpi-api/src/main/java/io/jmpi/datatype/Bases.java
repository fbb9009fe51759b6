package io.jmpi.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves bytes between a segment and any base of a view: an array, a segment or a {@link Packer}. */
public final class Bases {
    private Bases() {}

    public static ElementType<?> primitiveOf(Class<?> element) {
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
        if (base instanceof MemorySegment own) {
            moveSegment(own, at, wire, wireAt, bytes, packing);
        } else if (base instanceof Packer packer) {
            if (packing) {
                packer.pack(at, wire, wireAt, bytes);
            } else {
                packer.unpack(wire, wireAt, at, bytes);
            }
        } else if (base instanceof boolean[] array) {
            moveBooleans(array, (int) at, wire, wireAt, bytes, packing);
        } else {
            moveSegment(Objects.requireNonNull(segmentOf(base)), at, wire, wireAt, bytes, packing);
        }
    }

    private static void moveSegment(
            MemorySegment own, long at, MemorySegment wire, long wireAt, long bytes, boolean packing) {
        MemorySegment.copy(
                packing ? own : wire, packing ? at : wireAt, packing ? wire : own, packing ? wireAt : at, bytes);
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
}
