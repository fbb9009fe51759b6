package io.jmpi.cli;

import io.jmpi.launch.Job;
import io.jmpi.launch.RankSignal;
import java.util.concurrent.TimeUnit;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Passes the signals that jmpiexec gets on to its job. The JDK calls it on a new thread for each. */
final class SignalRelay implements SignalHandler {
    /** {@code timeout} signals its child and then their whole group, which is not a second Ctrl-C. */
    private static final long ECHO_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Job job;

    // Guarded by this.
    private SignalHandler shutdown = SignalHandler.SIG_IGN;
    private boolean interrupted;
    private long interruptedAt;

    private SignalRelay(Job job) {
        this.job = job;
    }

    static void install(Job job) {
        SignalRelay relay = new SignalRelay(job);
        synchronized (relay) {
            relay.shutdown = relay.take("INT");
        }
        relay.take("USR1");
        relay.take("CONT");
        // Otherwise HotSpot needs it.
        if (System.getenv("_JAVA_SR_SIGNUM") != null) {
            relay.take("USR2");
        }
        if (relay.take("TSTP").equals(SignalHandler.SIG_IGN)) {
            Signal.handle(new Signal("TSTP"), SignalHandler.SIG_IGN);
        }
    }

    /** Returns the handler that it had. */
    private SignalHandler take(String name) {
        try {
            return Signal.handle(new Signal(name), this);
        } catch (IllegalArgumentException e) {
            // -Xrs leaves the signal to the system.
            return SignalHandler.SIG_DFL;
        }
    }

    @Override
    public void handle(Signal signal) {
        if (signal.getName().equals("INT")) {
            // Outside the monitor, since a shutdown does not return.
            countInterrupt().handle(signal);
        } else {
            relay(signal.getName());
        }
    }

    /** Synchronized, so that a SIGCONT cannot overtake the stop before it. */
    private synchronized void relay(String name) {
        if (name.equals("TSTP")) {
            job.suspend();
        } else {
            job.signal(RankSignal.valueOf(name));
        }
    }

    private synchronized SignalHandler countInterrupt() {
        if (!interrupted) {
            interrupted = true;
            interruptedAt = System.nanoTime();
            return shutdown;
        }
        return System.nanoTime() - interruptedAt < ECHO_NANOS ? _ -> {} : _ -> job.signal(RankSignal.KILL);
    }
}
