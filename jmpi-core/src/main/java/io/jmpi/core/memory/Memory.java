package io.jmpi.core.memory;

import io.jmpi.datatype.Bases;
import io.jmpi.datatype.Packer;
import io.jmpi.jni.ArrayAccess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Objects;

/**
 * Copies to and from a <em>base</em>: a primitive array, a {@link MemorySegment} or a {@link Packer}. The runtime passes
 * a base with a byte offset instead of a view object, so that a message allocates nothing. All copies are checked: a
 * closed arena throws {@link IllegalStateException}.
 */
public final class Memory {
    /** The base of a frame with no payload. */
    public static final Object NOTHING = new byte[0];

    private static final int BOUNCE_BYTES = 8192;

    private Memory() {}

    /** Whether the range is one double or long: the commonest message, for which a general copy is slow. */
    public static boolean isOneWord(Object base, long offset, long bytes) {
        return bytes == Long.BYTES && (offset & 7) == 0 && (base instanceof double[] || base instanceof long[]);
    }

    public static long readWord(Object base, long offset) {
        int index = (int) (offset >> 3);
        return base instanceof double[] array ? Double.doubleToRawLongBits(array[index]) : ((long[]) base)[index];
    }

    public static void writeWord(long word, Object base, long offset) {
        if (base instanceof double[] array) {
            array[(int) (offset >> 3)] = Double.longBitsToDouble(word);
        } else {
            ((long[]) base)[(int) (offset >> 3)] = word;
        }
    }

    /** The base's kind in the terms of the JNI library, or -1 unless the range is whole elements of such an array. */
    public static int nativeKind(Object base, long offset, long bytes) {
        long length;
        int kind;
        if (base instanceof double[] array) {
            length = array.length;
            kind = ArrayAccess.DOUBLE;
        } else if (base instanceof int[] array) {
            length = array.length;
            kind = ArrayAccess.INT;
        } else if (base instanceof byte[] array) {
            length = array.length;
            kind = ArrayAccess.BYTE;
        } else {
            kind = rarerKind(base);
            length = kind < 0 ? 0 : Array.getLength(base);
        }
        int shift = ArrayAccess.SHIFTS >> (4 * kind) & 3;
        return ((offset | bytes) & (Long.MIN_VALUE | (1 << shift) - 1)) == 0 && bytes <= (length << shift) - offset
                ? kind
                : -1;
    }

    private static int rarerKind(Object base) {
        if (base instanceof long[]) {
            return ArrayAccess.LONG;
        } else if (base instanceof float[]) {
            return ArrayAccess.FLOAT;
        }
        return base instanceof short[] ? ArrayAccess.SHORT : base instanceof char[] ? ArrayAccess.CHAR : -1;
    }

    public static void read(Object base, long offset, MemorySegment to, long toOffset, long bytes) {
        long misfit = offset | bytes;
        if (base instanceof double[] array && (misfit & 7) == 0) {
            ArrayCopies.read(array, offset, to, toOffset, bytes);
        } else if (base instanceof int[] array && (misfit & 3) == 0) {
            ArrayCopies.read(array, offset, to, toOffset, bytes);
        } else if (base instanceof byte[] array) {
            ArrayCopies.read(array, offset, to, toOffset, bytes);
        } else if (base instanceof long[] array && (misfit & 7) == 0) {
            ArrayCopies.read(array, offset, to, toOffset, bytes);
        } else if (base instanceof float[] array && (misfit & 3) == 0) {
            ArrayCopies.read(array, offset, to, toOffset, bytes);
        } else if (base instanceof short[] array && (misfit & 1) == 0) {
            ArrayCopies.read(array, offset, to, toOffset, bytes);
        } else if (base instanceof char[] array && (misfit & 1) == 0) {
            ArrayCopies.read(array, offset, to, toOffset, bytes);
        } else {
            Bases.move(base, offset, to, toOffset, bytes, true);
        }
    }

    public static void write(MemorySegment from, long fromOffset, Object base, long offset, long bytes) {
        long misfit = offset | bytes;
        if (base instanceof double[] array && (misfit & 7) == 0) {
            ArrayCopies.write(from, fromOffset, array, offset, bytes);
        } else if (base instanceof int[] array && (misfit & 3) == 0) {
            ArrayCopies.write(from, fromOffset, array, offset, bytes);
        } else if (base instanceof byte[] array) {
            ArrayCopies.write(from, fromOffset, array, offset, bytes);
        } else if (base instanceof long[] array && (misfit & 7) == 0) {
            ArrayCopies.write(from, fromOffset, array, offset, bytes);
        } else if (base instanceof float[] array && (misfit & 3) == 0) {
            ArrayCopies.write(from, fromOffset, array, offset, bytes);
        } else if (base instanceof short[] array && (misfit & 1) == 0) {
            ArrayCopies.write(from, fromOffset, array, offset, bytes);
        } else if (base instanceof char[] array && (misfit & 1) == 0) {
            ArrayCopies.write(from, fromOffset, array, offset, bytes);
        } else {
            Bases.move(base, offset, from, fromOffset, bytes, false);
        }
    }

    /** Copies between any two bases. The ranges must not overlap. */
    @SuppressWarnings("SuspiciousSystemArraycopy") // both are arrays of one class
    public static void copy(Object from, long fromOffset, Object to, long toOffset, long bytes) {
        int shift = elementShift(from);
        long misfit = fromOffset | toOffset | bytes;
        if (shift >= 0 && from.getClass() == to.getClass() && (misfit & ((1 << shift) - 1)) == 0) {
            System.arraycopy(from, (int) (fromOffset >> shift), to, (int) (toOffset >> shift), (int) (bytes >> shift));
        } else if (isPlain(from)) {
            write(segmentOf(from), fromOffset, to, toOffset, bytes);
        } else if (isPlain(to)) {
            read(from, fromOffset, segmentOf(to), toOffset, bytes);
        } else {
            MemorySegment bounce = MemorySegment.ofArray(new byte[(int) Math.min(bytes, BOUNCE_BYTES)]);
            for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
                long piece = Math.min(BOUNCE_BYTES, bytes - done);
                read(from, fromOffset + done, bounce, 0, piece);
                write(bounce, 0, to, toOffset + done, piece);
            }
        }
    }

    /** A base of at least this many bytes, which the collector frees. */
    public static Object allocate(long bytes) {
        long words = Math.ceilDiv(bytes, Long.BYTES);
        return words < Integer.MAX_VALUE - 8
                ? new long[(int) words]
                : Arena.ofAuto().allocate(bytes, Long.BYTES);
    }

    /** Whether {@link #segmentOf} takes the base. */
    public static boolean isPlain(Object base) {
        return !(base instanceof Packer || base instanceof boolean[]);
    }

    public static MemorySegment segmentOf(Object base) {
        return Objects.requireNonNull(Bases.segmentOf(base));
    }

    static long arrayBytes(Object array) {
        return (long) Array.getLength(array) << elementShift(array);
    }

    /** The base-2 logarithm of an array's element size, or -1 if the base is no array. */
    private static int elementShift(Object base) {
        if (base instanceof double[] || base instanceof long[]) {
            return 3;
        } else if (base instanceof int[] || base instanceof float[]) {
            return 2;
        } else if (base instanceof short[] || base instanceof char[]) {
            return 1;
        }
        return base instanceof byte[] || base instanceof boolean[] ? 0 : -1;
    }
}
