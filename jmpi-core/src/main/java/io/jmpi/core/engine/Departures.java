package io.jmpi.core.engine;

import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Leaving the job, and noticing that others have. Under the engine's lock. */
final class Departures {
    private Departures() {}

    /** Fails what can never complete because its peer has left. */
    static void sweep(Engine engine) {
        BitSet left = new BitSet();
        for (int rank = 0; rank < engine.peers.length; rank++) {
            if (engine.transportTo(rank).hasLeft(rank)) {
                left.set(rank);
            }
        }
        // What they sent before they left may still complete things.
        if (left.isEmpty() || engine.progress.step(Effort.PASSING) > 0) {
            return;
        }
        for (int rank = left.nextSetBit(0); rank >= 0; rank = left.nextSetBit(rank + 1)) {
            Peer peer = engine.peers[rank];
            if (peer != null) {
                engine.outbound.abandon(peer);
                engine.inbound.abandon(peer);
            }
        }
        for (Receive receive : engine.matcher.postedReceives()) {
            if (receive.peer >= 0 && left.get(receive.peer) && isNeeded(receive) && engine.matcher.unpost(receive)) {
                receive.fail(Failure.peerLeft(receive.member));
                receive.complete();
            }
        }
        for (BoardWait wait : List.copyOf(engine.progress.boardWaits)) {
            if (left.get(wait.context.peerOf(wait.member))) {
                engine.progress.boardWaits.remove(wait);
                wait.fail(Failure.peerLeft(wait.member));
                wait.complete();
            }
        }
        for (Probe probe : List.copyOf(engine.inbound.probes)) {
            if (probe.peer >= 0 && left.get(probe.peer)) {
                engine.inbound.probes.remove(probe);
                probe.fail(Failure.peerLeft(probe.member));
                probe.complete();
            }
        }
    }

    /** A receive that nobody is blocked on may yet be cancelled, which is no error. */
    private static boolean isNeeded(Operation operation) {
        for (Sleeper each = operation.sleepers; each != null; each = each.next()) {
            if (each.needsThisOne()) {
                return true;
            }
        }
        return operation.parent != null && isNeeded(operation.parent);
    }

    /**
     * Withdraws what is unmatched, finishes what is moving, and says goodbye. It needs peers to poll, which their
     * helpers do, but never needs them to leave.
     */
    static void leave(Engine engine) {
        for (Receive receive : engine.matcher.postedReceives()) {
            withdraw(receive);
        }
        int withdrawn = 0;
        while (engine.isHealthy()
                && (engine.outbound.hasBacklog()
                        || engine.outbound.hasAnnounced()
                        || engine.inbound.hasOpenRendezvous())) {
            engine.inbound.refuseClaimed();
            for (Send send : engine.outbound.announcedSends()) {
                if (!send.cancelRequested) {
                    withdraw(send);
                    withdrawn++;
                }
            }
            pollPatiently(engine);
        }
        if (withdrawn > 0) {
            System.err.println("jmpi: rank " + engine.world().rank() + " finished with " + withdrawn
                    + " unfinished send(s), which may not arrive. Wait for every request.");
        }
        for (Transport transport : engine.transports) {
            while (engine.isHealthy() && !transport.leave()) {
                pollPatiently(engine);
            }
        }
    }

    /** A collective cannot be cancelled, so it must not take a withdrawn part for a finished one. */
    private static void withdraw(Transfer transfer) {
        if (transfer.borrowed) {
            transfer.failureIfWithdrawn = Failure.sessionClosed();
        }
        transfer.withdraw();
    }

    private static void pollPatiently(Engine engine) {
        if (engine.progress.step(Effort.WAITING) == 0) {
            sweep(engine);
            engine.lock.unlock();
            LockSupport.parkNanos(100_000);
            engine.lock.lock();
        }
    }
}
