package io.jmpi.core.bootstrap;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** A link over an inherited socket, which Java can reach only through the C library. */
final class DescriptorLink implements Link {
    private static final int EINTR = 4;
    private static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle READ = bind("read");
    private static final MethodHandle WRITE = bind("write");

    private final int descriptor;

    /** Where a parent has closed the descriptor, its number may by now belong to a file of the program's. */
    DescriptorLink(int descriptor) throws IOException {
        LinuxProcess self = LinuxProcess.SELF;
        if (self.file("fd").isDirectory()
                && !self.descriptor(Integer.toString(descriptor)).startsWith("socket:")) {
            throw new IOException("the process that started this one did not pass that descriptor on");
        }
        this.descriptor = descriptor;
    }

    @Override
    public int read(byte[] into) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(into.length);
            int count = (int) transfer(READ, buffer, arena);
            MemorySegment.copy(buffer, JAVA_BYTE, 0, into, 0, count);
            return count == 0 ? -1 : count;
        }
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rest = arena.allocateFrom(JAVA_BYTE, bytes);
            while (rest.byteSize() > 0) {
                rest = rest.asSlice(transfer(WRITE, rest, arena));
            }
        }
    }

    /** Leaves the descriptor open: it came with the process, and the launcher takes its end as the process's end. */
    @Override
    public void close() {}

    private long transfer(MethodHandle function, MemorySegment buffer, Arena arena) throws IOException {
        MemorySegment state = arena.allocate(CALL_STATE);
        while (true) {
            long count;
            try {
                count = (long) function.invokeExact(state, descriptor, buffer, buffer.byteSize());
            } catch (Throwable e) {
                throw new IOException(e);
            }
            if (count >= 0) {
                return count;
            }
            int errno = state.get(JAVA_INT, ERRNO);
            if (errno != EINTR) {
                throw new IOException("errno " + errno + " on descriptor " + descriptor);
            }
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle bind(String name) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG),
                Linker.Option.captureCallState("errno"));
    }
}
