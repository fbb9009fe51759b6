package io.jmpi.cli;

import io.jmpi.launch.Job;
import io.jmpi.launch.RankSignal;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes the signals that jmpiexec gets on to its job. SIGTERM and SIGHUP are left to the job's shutdown hook. */
final class SignalRelay implements Runnable, Consumer<String> {
    /** {@code timeout} signals its child and then their whole group, which is not a second Ctrl-C. */
    private static final long ECHO_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int INTERRUPTED = 130;

    private volatile @Nullable Job job;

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
        if (relay(signal)) {
            // Outside the monitor, since it does not return.
            System.exit(INTERRUPTED);
        }
    }

    /** Returns whether it is the first Ctrl-C. Synchronized, so that a SIGCONT cannot overtake the stop before it. */
    private synchronized boolean relay(String signal) {
        if (signal.equals("TSTP")) {
            send(RankSignal.STOP);
            Job.suspendThisProcess();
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

    private void send(RankSignal signal) {
        Job target = job;
        if (target != null) {
            target.signal(signal);
        }
    }
}
