package mpi;

import io.jmpi.Buf;
import java.lang.foreign.Arena;
import java.lang.reflect.Array;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Copies of outgoing data. Open MPI's binding copies every array, so its programs may send and receive with one. */
final class Snapshots {
    private Snapshots() {}

    /** The outgoing elements of {@code sendbuf}, or a copy if {@code recvbuf} may overwrite them. */
    static Buf<Object> apart(Buf<Object> outgoing, @Nullable Object sendbuf, @Nullable Object recvbuf) {
        return shareMemory(sendbuf, recvbuf) ? of(outgoing) : outgoing;
    }

    @SuppressWarnings("ReferenceEquality") // memory is told by its identity
    static boolean shareMemory(@Nullable Object a, @Nullable Object b) {
        return memoryOf(a) == memoryOf(b);
    }

    private static @Nullable Object memoryOf(@Nullable Object buffer) {
        return buffer instanceof Buffer slice && slice.hasArray() ? slice.array() : buffer;
    }

    /** A private copy of the elements, with the same type. */
    static Buf<Object> of(Buf<Object> data) {
        if (data.bytes() == 0) {
            return data;
        }
        io.jmpi.Datatype<Object> type = data.type();
        long lastOrigin = (data.count() - 1) * type.extent();
        long origin = Math.max(0, -(type.trueLowerBound() + Math.min(0, lastOrigin)));
        long end = origin + type.trueLowerBound() + type.trueExtent() + Math.max(0, lastOrigin);
        Buf<byte[]> packed = bytes(data.bytes());
        data.pack(packed);
        Buf<Object> copy = bytes(Math.max(origin, end)).as(type, origin, data.count());
        copy.unpack(packed);
        return copy;
    }

    /** The outgoing buffer, or a copy of all of it if it lies in the incoming one's array. */
    static @Nullable Object arrayApart(@Nullable Object outgoing, @Nullable Object incoming) {
        Object array = memoryOf(outgoing);
        if (array == null || !array.getClass().isArray() || !shareMemory(outgoing, incoming)) {
            return outgoing;
        }
        int first = outgoing instanceof Buffer slice ? slice.arrayOffset() : 0;
        int length = outgoing instanceof Buffer slice ? slice.capacity() : Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, first, copy, 0, length);
        return copy;
    }

    private static Buf<byte[]> bytes(long length) {
        return length < Integer.MAX_VALUE / 2
                ? Buf.of(new byte[(int) length])
                : Buf.of(Arena.ofAuto().allocate(length), io.jmpi.Datatype.BYTE);
    }
}
