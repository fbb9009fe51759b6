package io.jmpi.core.bootstrap;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The client calls of libpmix, which are thread-safe. The layouts are those of pmix_common.h on 64-bit Linux, and are
 * the same from PMIx 3.2 to 6.1. This is the only class that touches JNA, so other launchers' ranks never load it.
 */
final class Libpmix {
    private static final int PROC_BYTES = 260;
    private static final int PROC_RANK = 256;
    private static final int VALUE_BYTES = 32;
    private static final int VALUE_DATA = 8;
    private static final int VALUE_LENGTH = 16;
    private static final int INFO_BYTES = 552;
    private static final int INFO_VALUE = 520;

    private static final short BOOL = 1;
    private static final short INT = 6;
    private static final short UINT32 = 14;
    private static final short BYTE_OBJECT = 27;
    private static final int SCOPE_GLOBAL = 3;
    private static final int WILDCARD_RANK = 0xFFFFFFFE;

    /** Without a limit, the server waits for ever for a key that nobody has put. */
    private static final int GET_TIMEOUT_SECONDS = 60;

    /** SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGUSR2, SIGPIPE and SIGTERM. */
    private static final int[] JVM_SIGNALS = {1, 2, 3, 4, 6, 7, 8, 11, 12, 13, 15};

    /** More than any platform's {@code struct sigaction}, which is never looked into. */
    private static final int ACTION_BYTES = 256;

    private final NativeLibrary library;
    private final byte[] self;

    private Libpmix(NativeLibrary library) throws IOException {
        this.library = library;
        try (Memory proc = zeroed(PROC_BYTES)) {
            call("PMIx_Init", proc, null, 0L);
            self = proc.getByteArray(0, PROC_BYTES);
        }
    }

    /**
     * Loads the library and connects to its server. It brings in hwloc's plug-ins and with them device drivers, some of
     * which install signal handlers, so the JVM's are put back.
     */
    static Libpmix connect(String file) throws IOException {
        NativeLibrary process = NativeLibrary.getProcess();
        try (Memory actions = zeroed(ACTION_BYTES * JVM_SIGNALS.length)) {
            for (int i = 0; i < JVM_SIGNALS.length; i++) {
                invoke(process, "sigaction", JVM_SIGNALS[i], null, actions.share((long) ACTION_BYTES * i));
            }
            try {
                return new Libpmix(NativeLibrary.getInstance(file));
            } finally {
                for (int i = 0; i < JVM_SIGNALS.length; i++) {
                    invoke(process, "sigaction", JVM_SIGNALS[i], actions.share((long) ACTION_BYTES * i), null);
                }
            }
        }
    }

    int rank() {
        return ByteBuffer.wrap(self).order(ByteOrder.nativeOrder()).getInt(PROC_RANK);
    }

    int jobSize() throws IOException {
        Pointer value = get(WILDCARD_RANK, "pmix.job.size", UINT32);
        int size = value.getInt(VALUE_DATA);
        free(value);
        return size;
    }

    /** The bytes must not be empty. */
    void put(String key, byte[] bytes) throws IOException {
        try (Memory payload = new Memory(bytes.length);
                Memory value = zeroed(VALUE_BYTES)) {
            payload.write(0, bytes, 0, bytes.length);
            value.setShort(0, BYTE_OBJECT);
            value.setPointer(VALUE_DATA, payload);
            value.setLong(VALUE_LENGTH, bytes.length);
            call("PMIx_Put", SCOPE_GLOBAL, key, value);
        }
    }

    /** Brings every rank's values to every host, so that they can still be read when their owner's host has left. */
    void commitAndFence() throws IOException {
        call("PMIx_Commit");
        try (Memory collect = info("pmix.collect", BOOL)) {
            collect.setByte(INFO_VALUE + VALUE_DATA, (byte) 1);
            call("PMIx_Fence", null, 0L, collect, 1L);
        }
    }

    byte[] getBytes(int owner, String key) throws IOException {
        Pointer value = get(owner, key, BYTE_OBJECT);
        Pointer payload = value.getPointer(VALUE_DATA);
        byte[] bytes = payload.getByteArray(0, Math.toIntExact(value.getLong(VALUE_LENGTH)));
        free(payload);
        free(value);
        return bytes;
    }

    void finish() throws IOException {
        call("PMIx_Finalize", null, 0L);
    }

    void abort(int exitCode, String message) throws IOException {
        call("PMIx_Abort", exitCode, message, null, 0L);
    }

    /** The caller frees the result. */
    private Pointer get(int owner, String key, short type) throws IOException {
        try (Memory proc = new Memory(PROC_BYTES);
                Memory timeout = info("pmix.timeout", INT);
                Memory result = zeroed(Native.POINTER_SIZE)) {
            proc.write(0, self, 0, PROC_BYTES);
            proc.setInt(PROC_RANK, owner);
            timeout.setInt(INFO_VALUE + VALUE_DATA, GET_TIMEOUT_SECONDS);
            call("PMIx_Get", proc, key, timeout, 1L, result);
            Pointer value = result.getPointer(0);
            if (value == null || value.getShort(0) != type) {
                throw new IOException("PMIx_Get returned no value of type " + type + " for " + key);
            }
            return value;
        }
    }

    private void call(String function, @Nullable Object... arguments) throws IOException {
        int status = invoke(library, function, arguments);
        if (status != 0) {
            String name = library.getFunction("PMIx_Error_string").invokeString(new Object[] {status}, false);
            throw new IOException(function + " returned " + name + " (" + status + ")");
        }
    }

    private static int invoke(NativeLibrary library, String function, @Nullable Object... arguments) {
        return library.getFunction(function).invokeInt(arguments);
    }

    private static Memory info(String key, short type) {
        Memory info = zeroed(INFO_BYTES);
        info.setString(0, key);
        info.setShort(INFO_VALUE, type);
        return info;
    }

    private static Memory zeroed(int bytes) {
        Memory memory = new Memory(bytes);
        memory.clear();
        return memory;
    }

    /** Not every version exports PMIx_Value_free, but all of them allocate with malloc. */
    private static void free(Pointer pointer) {
        Native.free(Pointer.nativeValue(pointer));
    }
}
