package io.jmpi.launch.remote;

import java.time.Duration;

/** Threads that do not keep the JVM alive. A pipe that blocks would hold the carrier of a virtual one. */
final class Background {
    private Background() {}

    static Thread start(String name, Runnable work) {
        return Thread.ofPlatform().daemon().name(name).start(work);
    }

    /** The {@link System#nanoTime} after this much time. */
    static long deadline(Duration limit) {
        return System.nanoTime() + limit.toNanos();
    }
}
