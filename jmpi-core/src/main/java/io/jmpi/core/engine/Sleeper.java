package io.jmpi.core.engine;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A list of the threads that sleep until an operation is over. */
record Sleeper(Thread thread, @Nullable Sleeper next) {
    void wakeAll() {
        for (Sleeper each = this; each != null; each = each.next) {
            LockSupport.unpark(each.thread);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    static @Nullable Sleeper without(@Nullable Sleeper list, Thread thread) {
        Sleeper rest = null;
        for (Sleeper each = list; each != null; each = each.next) {
            if (each.thread != thread) {
                rest = new Sleeper(each.thread, rest);
            }
        }
        return rest;
    }
}
