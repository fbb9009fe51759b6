package io.jmpi.core.engine;

import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Leaving the job, and noticing that others have. Under the engine's lock. */
final class Departures {
    /** How many steps a sweep takes in search of an idle one, which other peers' traffic may put off. */
    private static final int DRAINING_STEPS = 64;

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
        if (left.isEmpty() || !drain(engine)) {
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

    private static boolean drain(Engine engine) {
        for (int steps = 0; steps < DRAINING_STEPS && engine.isHealthy(); steps++) {
            if (engine.progress.step(Effort.PASSING) == 0) {
                return true;
            }
        }
        return false;
    }

    /** The peers across the network whose message something cannot do without. */
    static BitSet awaited(Engine engine) {
        BitSet awaited = new BitSet();
        for (Receive receive : engine.matcher.postedReceives()) {
            if (receive.peer >= 0 && isNeeded(receive)) {
                awaited.set(receive.peer);
            }
        }
        for (Probe probe : engine.inbound.probes) {
            if (probe.peer >= 0) {
                awaited.set(probe.peer);
            }
        }
        for (int rank = awaited.nextSetBit(0); rank >= 0; rank = awaited.nextSetBit(rank + 1)) {
            awaited.set(rank, engine.transportTo(rank).equals(engine.transports.getLast()));
        }
        return awaited;
    }

    /** A receive that nobody is blocked on may yet be cancelled, which is no error. A collective cannot be. */
    private static boolean isNeeded(Operation operation) {
        if (operation instanceof Execution) {
            return true;
        }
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
