package io.jmpi.launch;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ends the job when this JVM is told to stop (Ctrl-C, SIGTERM, SIGHUP), and holds the JVM until that is done. */
final class ShutdownGuard implements Runnable {
    /** Bounds the wait after the grace, since whoever reads the job's output may have stopped reading. */
    private static final long PATIENCE_SECONDS = 5;

    private final Job job;
    private final Duration grace;
    private final CountDownLatch released = new CountDownLatch(1);
    private final Thread hook = new Thread(this, "jmpiexec-shutdown");

    ShutdownGuard(Job job, Duration grace) {
        this.job = job;
        this.grace = grace;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void run() {
        job.stop();
        try {
            released.await(grace.toSeconds() + PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void release() {
        released.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The JVM is shutting down, and the hook has just been let go.
        }
    }
}
