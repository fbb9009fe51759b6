package io.jmpi.core.engine;

import io.jmpi.core.transport.Effort;

/** The thread of {@code jmpi.progress=dedicated}. It takes a core, and in return nobody ever has to wake it. */
final class Poller extends ProgressThread {
    Poller(Engine engine, String name) {
        super(engine, name);
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // in case the core is not spare after all
    void work() {
        while (!stopped) {
            if (engine.lock.isWanted() || poll() == 0) {
                Thread.yield();
            }
            tick();
        }
    }

    private int poll() {
        if (!engine.lock.tryLock()) {
            return 0;
        }
        try {
            if (engine.progress.pollers > 0 || !engine.isHealthy()) {
                return 0;
            }
            engine.progress.attend();
            return engine.progress.step(Effort.WAITING);
        } catch (Error e) {
            onError(e);
            throw e;
        } finally {
            engine.lock.unlock();
        }
    }

    /** It never sleeps. */
    @Override
    void rouse() {}
}
