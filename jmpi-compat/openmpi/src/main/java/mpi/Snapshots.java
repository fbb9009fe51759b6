package mpi;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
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
        Buf<byte[]> memory = bytes(Math.max(origin, end));
        Buf<Object> copy = memory.as(type, origin, data.count());
        try {
            copy.unpack(packed);
        } catch (MpiException e) {
            if (e.errorClass() != ErrorClass.BUFFER) {
                throw e;
            }
            unpackSingly(packed, memory, origin, data);
        }
        return copy;
    }

    /** A type that is sent may hold a byte twice, which no one call writes. In a struct with a byte, it counts as bytes. */
    private static void unpackSingly(Buf<byte[]> packed, Buf<byte[]> memory, long origin, Buf<Object> model) {
        io.jmpi.Datatype<byte[]> single = io.jmpi.Datatype.BYTE;
        Buf<?> places = memory.as(
                io.jmpi.Datatype.struct(new long[] {model.count(), 1}, new long[] {origin, 0}, model.type(), single),
                0,
                1);
        Buf<byte[]> bytes = places.as(single, 0, packed.count());
        for (long i = 0; i < packed.count(); i++) {
            bytes.slice(i, 1).unpack(packed.slice(i, 1));
        }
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
