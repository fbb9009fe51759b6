package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fi_dupinfo_fn;
import io.jmpi.fabric.bindings.fi_fabric_fn;
import io.jmpi.fabric.bindings.fi_freeinfo_fn;
import io.jmpi.fabric.bindings.fi_getinfo_fn;
import io.jmpi.fabric.bindings.fi_ops;
import io.jmpi.fabric.bindings.fi_strerror_fn;
import io.jmpi.fabric.bindings.fi_version_fn;
import io.jmpi.fabric.bindings.fid;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;

/** The loaded library, its few exported functions, and the calls that all its objects take. */
final class Libfabric {
    /** Version 1.17, that of the bindings. */
    private static final int API_VERSION = 1 << 16 | 17;

    /** rxm's queue has 256 entries for each peer of the universe, and soft-RoCE takes 32,767 at most. */
    private static final int LARGEST_UNIVERSE = 127;

    private final String file;
    private final SymbolLookup symbols;

    private Libfabric(String file, SymbolLookup symbols) {
        this.file = file;
        this.symbols = symbols;
    }

    /** Loads the library for good: its threads and exit handlers outlive an endpoint. */
    static Libfabric load(String file, int ranks) {
        // Without these two, libraries that libfabric links to take over SIGSEGV as they load.
        setVariable("IPATH_NO_BACKTRACE", "1");
        setVariable("HFI_NO_BACKTRACE", "1");
        setVariable("FI_UNIVERSE_SIZE", Integer.toString(Math.min(ranks, LARGEST_UNIVERSE)));
        // The cache would patch the JVM's mmap and munmap.
        setVariable("FI_MR_CACHE_MAX_COUNT", "0");
        setVariable("FI_MR_CACHE_MONITOR", "disabled");
        // Over tcp, this spares a packet rxm's own rendezvous. rxm ignores it over verbs.
        setVariable("FI_OFI_RXM_EAGER_LIMIT", Integer.toString(Packet.TCP_BYTES));
        setVariable("FI_OFI_RXM_MSG_RX_SIZE", "128");
        setVariable("FI_OFI_RXM_CM_PROGRESS_INTERVAL", "1000");
        // Milliseconds for which the thread of the sockets provider spins before it sleeps.
        setVariable("FI_SOCKETS_PE_WAITTIME", "0");
        try {
            return new Libfabric(file, SymbolLookup.libraryLookup(file, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "cannot load libfabric from " + file + ". Install libfabric 1.17 or later (the package libfabric1"
                            + " or libfabric), or give the library's path in " + FabricSettings.LIBRARY.name() + " ("
                            + FabricSettings.LIBRARY.variable() + ").",
                    e);
        }
    }

    /** Sets a variable of the native environment, unless the user has. */
    private static void setVariable(String name, String value) {
        try (Arena arena = Arena.ofConfined()) {
            C.setenv(arena.allocateFrom(name), arena.allocateFrom(value), 0);
        }
    }

    /** Such as {@code 1.17}. */
    String version() {
        int version = fi_version_fn.invoke(symbol("fi_version"));
        return (version >> 16) + "." + (version & 0xffff);
    }

    /** Copies one {@code fi_info}, or makes an empty one from {@code NULL}. */
    MemorySegment dupinfo(MemorySegment info) {
        MemorySegment copy = fi_dupinfo_fn.invoke(symbol("fi_dupinfo"), info);
        if (copy.address() == 0) {
            throw new MpiException(ErrorClass.NO_MEM, "libfabric's fi_dupinfo ran out of memory");
        }
        return copy;
    }

    void freeinfo(MemorySegment info) {
        fi_freeinfo_fn.invoke(symbol("fi_freeinfo"), info);
    }

    /** The list of what fits the hints, {@code NULL} if nothing does. The source address may be {@code NULL}. */
    MemorySegment getinfo(MemorySegment source, MemorySegment hints, Arena arena) {
        MemorySegment list = arena.allocate(C.C_POINTER);
        long flags = source.address() == 0 ? 0 : C.FI_SOURCE();
        int result = fi_getinfo_fn.invoke(symbol("fi_getinfo"), API_VERSION, source, NULL, flags, hints, list);
        if (result == -C.FI_ENODATA()) {
            return NULL;
        } else if (result == -C.FI_ENOSYS()) {
            throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, file + " is older than libfabric 1.17");
        }
        check(result, "fi_getinfo");
        return list.get(C.C_POINTER, 0);
    }

    int fabric(MemorySegment attributes, MemorySegment result) {
        return fi_fabric_fn.invoke(symbol("fi_fabric"), attributes, result, NULL);
    }

    static int control(MemorySegment object, int command, MemorySegment argument) {
        return fi_ops.control.invoke(fi_ops.control(fid.ops(object)), object, command, argument);
    }

    static int bind(MemorySegment object, MemorySegment other, long flags) {
        return fi_ops.bind.invoke(fi_ops.bind(fid.ops(object)), object, other, flags);
    }

    static void close(MemorySegment object) {
        fi_ops.close.invoke(fi_ops.close(fid.ops(object)), object);
    }

    void check(long result, String call) {
        if (result < 0) {
            throw new MpiException(ErrorClass.OTHER, describe(result, call));
        }
    }

    /** Words for a call's error number, which may have either sign. */
    String describe(long error, String call) {
        MemorySegment text = fi_strerror_fn.invoke(symbol("fi_strerror"), Math.abs((int) error));
        return "libfabric's " + call + " failed: " + text.getString(0);
    }

    private MemorySegment symbol(String name) {
        Optional<MemorySegment> found = symbols.find(name);
        if (found.isEmpty()) {
            throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, file + " is not libfabric: it has no " + name);
        }
        return found.get();
    }
}
