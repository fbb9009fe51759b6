package io.jmpi.core.engine;

import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/** This rank's leaving of the job. Under the engine's lock. */
final class Leaving {
    private Leaving() {}

    /**
     * Withdraws what is unmatched, finishes what is moving, and says goodbye. It needs peers to poll, which their
     * helpers do, but never needs them to leave.
     */
    static void leave(Engine engine) {
        for (Receive receive : engine.matcher.postedReceives()) {
            receive.failIfWithdrawnByClose();
            receive.withdraw();
        }
        engine.comparison().tellOfLeaving();
        int withdrawn = finishTransfers(engine);
        if (withdrawn > 0) {
            System.err.println("jmpi: rank " + engine.world().rank() + " finished with " + withdrawn
                    + " unfinished send(s), which may not arrive. Wait for every request.");
        }

        for (Transport transport : engine.transports) {
            while (engine.isHealthy() && !transport.leave()) {
                pollPatiently(engine);
            }
        }
        VarHandle.fullFence(); // between this rank's goodbye and its look at the others' notes
        engine.departures().drain();
        if (engine.isHealthy()) {
            engine.comparison().conclude();
        }
    }

    private static int finishTransfers(Engine engine) {
        Outbound outbound = engine.outbound;
        int withdrawn = 0;
        long announcedBefore = -1;
        while (engine.isHealthy()
                && (outbound.hasBacklog() || outbound.hasAnnounced() || engine.inbound.hasOpenRendezvous())) {
            engine.inbound.refuseClaimed();
            if (!outbound.hasBacklog() && announcedBefore != outbound.announcements()) {
                announcedBefore = outbound.announcements();
                withdrawn += outbound.withdrawAll();
            }
            pollPatiently(engine);
        }
        return withdrawn;
    }

    private static void pollPatiently(Engine engine) {
        if (engine.progress.step(Effort.WAITING) > 0) {
            return;
        }
        if (engine.departures().update()) {
            engine.departures().sweep(new Waits(engine), 0);
        }
        engine.lock.unlock();
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(100_000);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        engine.lock.lock();
    }
}
