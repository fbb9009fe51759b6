package io.jmpi.core.watch;

import io.jmpi.core.progress.Engine;
import io.jmpi.core.settings.Warnings;
import io.jmpi.core.transport.Transport;
import java.lang.invoke.VarHandle;

/**
 * This rank's leaving of the job, under the engine's lock. It withdraws what is unmatched, finishes what is moving, and says
 * goodbye. It needs peers to poll, which their helpers do, but never needs them to leave.
 */
final class Leaving implements Runnable {
    private static final long NAP_NANOS = 100_000;

    private final RankWatch watch;
    private final Engine engine;

    Leaving(RankWatch watch) {
        this.watch = watch;
        engine = watch.engine;
    }

    @Override
    public void run() {
        if (watch.checks != null) {
            watch.checks.atClose(watch.home.world);
        }
        if (!engine.health.isSound()) {
            return;
        }
        engine.protocol.withdrawReceives();
        watch.comparison().tellOfLeaving();
        int withdrawn = 0;
        while (engine.health.isSound() && engine.protocol.isMoving()) {
            withdrawn += engine.protocol.withdrawSends();
            pollPatiently();
        }
        if (withdrawn > 0) {
            Warnings.give("rank " + engine.protocol.rank + " finished with " + withdrawn
                    + " unfinished send(s), which may not arrive. Wait for every request.");
        }
        for (Transport transport : engine.transports) {
            while (engine.health.isSound() && !transport.leave()) {
                pollPatiently();
            }
        }
        VarHandle.fullFence(); // between this rank's goodbye and its look at the others' notes
        watch.departures().drain();
        if (engine.health.isSound()) {
            watch.comparison().conclude();
        }
    }

    private void pollPatiently() {
        if (!engine.advanceOrNap(NAP_NANOS) && watch.departures().update()) {
            watch.departures().sweep(new Waits(engine.progress), 0);
        }
    }
}
