package io.jmpi.tests.following;

import io.jmpi.Comm;

/** Tells a call that follows a file, whose sends are all synchronous, from a short one of the usual algorithms. */
final class Handshakes {
    private Handshakes() {}

    static long during(Comm comm, Runnable call) {
        long before = comm.counters().getOrDefault("handshakes", 0L);
        call.run();
        return comm.counters().getOrDefault("handshakes", 0L) - before;
    }
}
