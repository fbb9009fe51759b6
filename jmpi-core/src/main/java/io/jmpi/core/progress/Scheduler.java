package io.jmpi.core.progress;

import io.jmpi.core.shm.Host;
import java.util.concurrent.locks.LockSupport;

/** The clock and the threads as the engine uses them. The simulation replaces both, to run each seed the same way. */
public class Scheduler {
    private final Host host;

    public Scheduler(Host host) {
        this.host = host;
    }

    /** Whether ranks outnumber cores, so that spinning would only delay a peer. */
    public boolean isCrowded() {
        return host.outnumbersProcessors();
    }

    /** Whether all time that a thread spins or yields is taken from a quota that ranks lack. */
    public boolean isThrottled() {
        return host.isThrottled();
    }

    public long nanoTime() {
        return System.nanoTime();
    }

    @SuppressWarnings("ThreadPriorityCheck") // a peer may be waiting for this core
    public void yieldCore() {
        Thread.yield();
    }

    /** It may return early. */
    public void park(Object blocker, long nanos) {
        if (nanos == Engine.FOREVER) {
            LockSupport.park(blocker); // the watch tells by the thread's state that no timer wakes it
        } else {
            LockSupport.parkNanos(blocker, nanos);
        }
    }

    public void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }

    public void start(Thread helper) {
        helper.start();
    }

    /** A helper's first call. */
    public void onHelperStart() {
        host.makeThreadPrompt();
    }

    /** Defers interrupts. */
    public void join(Thread helper) {
        boolean interrupted = false;
        while (helper.isAlive()) {
            try {
                helper.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
