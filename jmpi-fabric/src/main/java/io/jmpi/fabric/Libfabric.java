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
    private static final int OLDEST_API = 1 << 16 | 17;

    private final String file;
    private final SymbolLookup symbols;

    private Libfabric(String file, SymbolLookup symbols) {
        this.file = file;
        this.symbols = symbols;
    }

    /** Loads the library for good: its threads and exit handlers outlive an endpoint. */
    static Libfabric load(String file) {
        ProviderVariables.setBeforeLoading();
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

    /**
     * The list of what fits the hints, {@code NULL} if nothing does. The source address may be {@code NULL}.
     *
     * @param minorVersion of the API 1.x whose behaviour is wanted, if the library has it
     */
    MemorySegment getinfo(int minorVersion, MemorySegment source, MemorySegment hints, Arena arena) {
        int api = Math.max(OLDEST_API, Math.min(1 << 16 | minorVersion, fi_version_fn.invoke(symbol("fi_version"))));
        MemorySegment list = arena.allocate(C.C_POINTER);
        long flags = source.address() == 0 ? 0 : C.FI_SOURCE();
        int result = fi_getinfo_fn.invoke(symbol("fi_getinfo"), api, source, NULL, flags, hints, list);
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
