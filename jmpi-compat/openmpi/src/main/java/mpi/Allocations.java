package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The live buffers that {@link MPI} has allocated. A datatype with negative displacements reaches below the slice that
 * it is given, and a direct slice does not tell what it was cut from.
 */
final class Allocations {
    private static final NavigableMap<Long, Allocation> BY_ADDRESS = new TreeMap<>();
    private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();

    private static final class Allocation extends WeakReference<ByteBuffer> {
        final long address;

        Allocation(ByteBuffer buffer) {
            super(buffer, COLLECTED);
            address = MemorySegment.ofBuffer(buffer).address();
        }
    }

    private Allocations() {}

    /** Takes a new direct buffer, and returns it. */
    static synchronized ByteBuffer remember(ByteBuffer buffer) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            BY_ADDRESS.remove(((Allocation) gone).address, gone);
        }
        Allocation allocation = new Allocation(buffer);
        BY_ADDRESS.put(allocation.address, allocation);
        return buffer;
    }

    /** All of the allocation that holds this native address, if it is known. */
    static synchronized @Nullable MemorySegment around(long address) {
        for (Allocation allocation :
                BY_ADDRESS.headMap(address, true).reversed().values()) {
            ByteBuffer buffer = allocation.get();
            if (buffer != null) {
                return address - allocation.address <= buffer.capacity()
                        ? MemorySegment.ofBuffer(buffer.duplicate().clear())
                        : null;
            }
        }
        return null;
    }
}
