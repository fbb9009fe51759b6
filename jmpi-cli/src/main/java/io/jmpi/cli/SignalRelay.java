package io.jmpi.cli;

import io.jmpi.launch.Job;
import io.jmpi.launch.RankSignal;
import io.jmpi.launch.SignalHandlers;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes the signals that jmpiexec gets on to its job. SIGTERM and SIGHUP are left to the job's shutdown hook. */
final class SignalRelay implements Runnable, Consumer<String> {
    /** {@code timeout} signals its child and then their whole group, which is not a second Ctrl-C. */
    private static final long ECHO_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int INTERRUPTED = 130;

    /** The JVM reports signals that come together in any order, so a SIGCONT this much earlier may have been later. */
    private static final long DISORDER_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private volatile @Nullable Job job;
    private volatile long continuedAt = System.nanoTime() - DISORDER_NANOS;

    // Guarded by this.
    private boolean interrupted;
    private long interruptedAt;

    private SignalRelay() {}

    /** Installs the handlers in the background, which takes about as long as planning a job. */
    static SignalRelay start() {
        SignalRelay relay = new SignalRelay();
        Thread.ofPlatform().daemon().name("jmpiexec-signals").start(relay);
        return relay;
    }

    /** Until then, signals for the ranks are dropped. */
    void leadTo(Job target) {
        job = target;
    }

    @Override
    public void run() {
        try {
            SignalHandlers handlers = new SignalHandlers(this);
            handlers.take("USR1");
            // Otherwise HotSpot needs it.
            if (System.getenv("_JAVA_SR_SIGNUM") != null) {
                handlers.take("USR2");
            }
            handlers.take("CONT");
            handlers.take("TSTP");
            handlers.take("INT");
        } catch (ReflectiveOperationException e) {
            System.err.println("jmpiexec: this JDK cannot pass signals on to the ranks: " + e);
        }
    }

    @Override
    public void accept(String signal) {
        long now = System.nanoTime();
        if (signal.equals("CONT")) {
            // Outside the monitor, which a stop that is under way holds.
            continuedAt = now;
        }
        if (relay(signal, now)) {
            // Outside the monitor, since it does not return.
            System.exit(INTERRUPTED);
        }
    }

    /** Returns whether it is the first Ctrl-C. Synchronized, so that a SIGCONT cannot overtake the stop before it. */
    private synchronized boolean relay(String signal, long arrivedAt) {
        if (signal.equals("TSTP")) {
            suspendUnless(() -> continuedAt - arrivedAt > -DISORDER_NANOS);
        } else if (!signal.equals("INT")) {
            send(RankSignal.valueOf(signal));
        } else if (!interrupted) {
            interrupted = true;
            interruptedAt = System.nanoTime();
            return true;
        } else if (System.nanoTime() - interruptedAt > ECHO_NANOS) {
            send(RankSignal.KILL);
        }
        return false;
    }

    /** A SIGCONT that comes after the first look waits for the monitor, and then lets the ranks go on. */
    private void suspendUnless(BooleanSupplier continued) {
        if (!continued.getAsBoolean()) {
            send(RankSignal.STOP);
            Job.suspendThisProcessUnless(continued);
        }
    }

    private void send(RankSignal signal) {
        Job target = job;
        if (target != null) {
            target.signal(signal);
        }
    }
}
