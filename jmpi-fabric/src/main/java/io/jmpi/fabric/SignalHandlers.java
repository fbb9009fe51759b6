package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;

import io.jmpi.fabric.bindings.C;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The JVM's signal handlers, saved so that they can be put back. Some providers install their own when they load or
 * open an endpoint, and the JVM needs SIGSEGV for every null check and safepoint.
 */
final class SignalHandlers {
    /** More than any platform's {@code struct sigaction}, which is never looked into. */
    private static final int ACTION_BYTES = 256;

    private final int[] signals = {C.SIGSEGV(), C.SIGBUS(), C.SIGILL(), C.SIGFPE(), C.SIGABRT(), C.SIGINT(), C.SIGTERM()
    };
    private final MemorySegment actions;

    SignalHandlers(Arena arena) {
        actions = arena.allocate((long) ACTION_BYTES * signals.length, 16);
        for (int i = 0; i < signals.length; i++) {
            C.sigaction(signals[i], NULL, action(i));
        }
    }

    void restore() {
        for (int i = 0; i < signals.length; i++) {
            C.sigaction(signals[i], action(i), NULL);
        }
    }

    private MemorySegment action(int index) {
        return actions.asSlice((long) ACTION_BYTES * index);
    }
}
