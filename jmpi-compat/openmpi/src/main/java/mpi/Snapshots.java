package mpi;

import io.jmpi.Buf;
import java.lang.foreign.Arena;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Copies of outgoing data. Open MPI's binding copies every array, so its programs may send and receive with one. */
final class Snapshots {
    private Snapshots() {}

    static Buf<Object> apart(Buf<Object> outgoing, boolean overwritten) {
        return overwritten ? of(outgoing) : outgoing;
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

    /** The outgoing buffer, or a copy if it is an array that is also the incoming one. */
    @SuppressWarnings("ReferenceEquality")
    static @Nullable Object arrayApart(@Nullable Object outgoing, @Nullable Object incoming) {
        if (outgoing == null || outgoing != incoming || !outgoing.getClass().isArray()) {
            return outgoing;
        }
        int length = Array.getLength(outgoing);
        Object copy = Array.newInstance(outgoing.getClass().getComponentType(), length);
        System.arraycopy(outgoing, 0, copy, 0, length);
        return copy;
    }

    private static Buf<byte[]> bytes(long length) {
        return length < Integer.MAX_VALUE / 2
                ? Buf.of(new byte[(int) length])
                : Buf.of(Arena.ofAuto().allocate(length), io.jmpi.Datatype.BYTE);
    }
}
