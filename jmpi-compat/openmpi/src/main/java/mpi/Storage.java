package mpi;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** The arrays and NIO buffers that programs pass as {@code Object}. A buffer's position and limit mean nothing. */
final class Storage {
    private static final byte[] NOTHING = {};

    private Storage() {}

    /** All elements, or none for null. A pattern switch would cost every program its bootstrap at the first message. */
    @SuppressWarnings("IfChainToSwitch")
    static Buf<?> whole(@Nullable Object storage) {
        if (storage instanceof double[] array) {
            return Buf.of(array);
        } else if (storage instanceof int[] array) {
            return Buf.of(array);
        } else if (storage instanceof Buffer buffer) {
            return remaining(cleared(buffer));
        } else if (storage instanceof byte[] array) {
            return Buf.of(array);
        } else if (storage instanceof long[] array) {
            return Buf.of(array);
        } else if (storage instanceof float[] array) {
            return Buf.of(array);
        }
        return rare(storage);
    }

    @SuppressWarnings("IfChainToSwitch")
    private static Buf<?> rare(@Nullable Object storage) {
        if (storage == null) {
            return Buf.of(NOTHING);
        } else if (storage instanceof char[] array) {
            return Buf.of(array);
        } else if (storage instanceof short[] array) {
            return Buf.of(array);
        } else if (storage instanceof boolean[] array) {
            return Buf.of(array);
        }
        throw new MpiException(
                ErrorClass.BUFFER,
                "a buffer must be an array of primitives or a NIO buffer, not "
                        + storage.getClass().getTypeName());
    }

    @SuppressWarnings("IfChainToSwitch")
    private static Buf<?> remaining(Buffer buffer) {
        if (buffer instanceof DoubleBuffer doubles) {
            return Buf.of(doubles);
        } else if (buffer instanceof ByteBuffer bytes) {
            return Buf.of(bytes);
        } else if (buffer instanceof IntBuffer ints) {
            return Buf.of(ints);
        } else if (buffer instanceof LongBuffer longs) {
            return Buf.of(longs);
        } else if (buffer instanceof FloatBuffer floats) {
            return Buf.of(floats);
        } else if (buffer instanceof ShortBuffer shorts) {
            return Buf.of(shorts);
        }
        return Buf.of((CharBuffer) buffer);
    }

    private static Buffer cleared(Buffer buffer) {
        return buffer.remaining() == buffer.capacity()
                ? buffer
                : buffer.duplicate().clear();
    }

    /** Elements that start at a slice but lie in what it was cut from, or null if that is unknown. */
    static @Nullable Buf<Object> reachingBelow(
            Buffer slice, io.jmpi.Datatype<Object> element, long byteOffset, long count) {
        if (slice.hasArray()) {
            long start = slice.arrayOffset() * whole(slice).type().size();
            return Buf.of(bytes(slice.array()), element, start + byteOffset, count);
        }
        long start = bytes(slice).address();
        MemorySegment all = slice.isDirect() ? Allocations.around(start) : null;
        if (all == null) {
            return null;
        }
        return Buf.of(slice.isReadOnly() ? all.asReadOnly() : all, element, start - all.address() + byteOffset, count);
    }

    /** The same memory as plain bytes. */
    static MemorySegment bytes(@Nullable Object storage) {
        return switch (storage) {
            case Buffer buffer -> MemorySegment.ofBuffer(cleared(buffer));
            case byte[] array -> MemorySegment.ofArray(array);
            case double[] array -> MemorySegment.ofArray(array);
            case float[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            case short[] array -> MemorySegment.ofArray(array);
            case char[] array -> MemorySegment.ofArray(array);
            case null, default -> throw new MpiException(ErrorClass.TYPE, "booleans can only be sent as MPI.BOOLEAN");
        };
    }

    /** Whether it is a {@link ByteBuffer} whose getters disagree with the machine about the order of bytes. */
    static boolean isForeignBytes(@Nullable Object storage) {
        return storage instanceof ByteBuffer bytes && !bytes.order().equals(ByteOrder.nativeOrder());
    }
}
