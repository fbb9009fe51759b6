package io.jmpi.core.progress;

import io.jmpi.core.transport.Effort;

/** The thread of {@code jmpi.progress=dedicated}. It takes a core, and in return nobody ever has to wake it. */
final class Poller extends ProgressThread {
    Poller(Engine engine, Runnable tick) {
        super(engine, "jmpi-poller-" + engine.protocol.rank, tick);
    }

    @Override
    void work() {
        while (!stopped) {
            if (engine.isLockWanted() || engine.takeTurn(this, false) == 0) {
                engine.scheduler.yieldCore(); // in case the core is not spare after all
            }
            tick();
        }
    }

    @Override
    long turn() {
        if (engine.progress.pollers > 0 || !engine.health.isSound()) {
            return 0;
        }
        engine.progress.attend();
        return engine.advance(Effort.WAITING);
    }

    /** It never sleeps. */
    @Override
    void rouse() {}
}
