package io.jmpi.fabric.port;

/** One wait of the program's thread. It runs the check now and then, and keeps an interrupt for its end. */
final class Waiting implements AutoCloseable {

    private static final long CHECK_NANOS = 50_000_000;

    private final Runnable check;
    private long nextCheck = System.nanoTime() + CHECK_NANOS;
    private boolean interrupted;

    Waiting(Runnable check) {
        this.check = check;
    }

    /** Comes before each pause, with no monitor held, since the check may take the engine's lock. */
    void checkIfDue() {
        if (System.nanoTime() - nextCheck >= 0) {
            check.run();
            nextCheck = System.nanoTime() + CHECK_NANOS;
        }
        interrupted |= Thread.interrupted(); // or no pause would last
    }

    /** Until the next check at most. */
    long pauseMillis() {
        return Math.max(1, Math.ceilDiv(nextCheck - System.nanoTime(), 1_000_000));
    }

    /** The caller holds the monitor. */
    @SuppressWarnings("WaitNotInLoop") // the caller has the loop
    void pauseOn(Object monitor) {
        try {
            monitor.wait(pauseMillis());
        } catch (InterruptedException _) {
            interrupted = true;
        }
    }

    @Override
    public void close() {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
