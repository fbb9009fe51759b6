package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.ibv_close_device_fn;
import io.jmpi.fabric.bindings.ibv_device_attr;
import io.jmpi.fabric.bindings.ibv_free_device_list_fn;
import io.jmpi.fabric.bindings.ibv_get_device_list_fn;
import io.jmpi.fabric.bindings.ibv_get_device_name_fn;
import io.jmpi.fabric.bindings.ibv_open_device_fn;
import io.jmpi.fabric.bindings.ibv_query_device_fn;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;

/**
 * What all of a host's verbs devices can do. libfabric does not tell the first, and fixes the sizes of its queues before it
 * tells anything, so this asks libibverbs.
 *
 * @param completions the most entries of a completion queue
 * @param sharedReceives the most buffers of a shared receive queue, or zero if a device has none that is safe
 */
record VerbsLimits(int completions, int sharedReceives) {
    private static final VerbsLimits NONE = new VerbsLimits(Integer.MAX_VALUE, Integer.MAX_VALUE);

    /** Call it after loading libfabric, so that it finds the libibverbs that came with that. */
    static VerbsLimits of(List<Adapter> adapters) {
        if (adapters.isEmpty()) {
            return NONE;
        }
        SymbolLookup verbs;
        try {
            verbs = SymbolLookup.libraryLookup("libibverbs.so.1", Arena.global());
        } catch (IllegalArgumentException e) {
            return NONE; // and libfabric will offer no verbs
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            MemorySegment devices = ibv_get_device_list_fn.invoke(verbs.findOrThrow("ibv_get_device_list"), count);
            if (devices.address() == 0) {
                return NONE;
            }
            VerbsLimits limits = NONE;
            for (int i = 0; i < count.get(JAVA_INT, 0); i++) {
                MemorySegment device = devices.getAtIndex(C.C_POINTER, i);
                String name = ibv_get_device_name_fn
                        .invoke(verbs.findOrThrow("ibv_get_device_name"), device)
                        .getString(0);
                for (Adapter adapter : adapters) {
                    if (adapter.name().equals(name)) {
                        limits = limits.and(query(verbs, device, adapter, arena));
                    }
                }
            }
            ibv_free_device_list_fn.invoke(verbs.findOrThrow("ibv_free_device_list"), devices);
            return limits;
        }
    }

    private static VerbsLimits query(SymbolLookup verbs, MemorySegment device, Adapter adapter, Arena arena) {
        MemorySegment context = ibv_open_device_fn.invoke(verbs.findOrThrow("ibv_open_device"), device);
        if (context.address() == 0) {
            return NONE;
        }
        MemorySegment attributes = ibv_device_attr.allocate(arena);
        int status = ibv_query_device_fn.invoke(verbs.findOrThrow("ibv_query_device"), context, attributes);
        ibv_close_device_fn.invoke(verbs.findOrThrow("ibv_close_device"), context);
        // rxm has no flow control for a shared queue. InfiniBand and RoCE retry when it is empty; iWARP disconnects.
        boolean shares = !adapter.iwarp() && ibv_device_attr.max_srq(attributes) > 0;
        return status != 0
                ? NONE
                : new VerbsLimits(
                        ibv_device_attr.max_cqe(attributes), shares ? ibv_device_attr.max_srq_wr(attributes) : 0);
    }

    private VerbsLimits and(VerbsLimits other) {
        return new VerbsLimits(
                Math.min(completions, other.completions), Math.min(sharedReceives, other.sharedReceives));
    }
}
