package io.jmpi.core.engine;

import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Inlet;

/**
 * Short cuts of a receive that watches its source's own frames for a moment. A blocking one into an array takes the next
 * frame if that is the whole message, and so needs no request and no matching.
 */
final class DirectReceive {
    static final int NOT_TAKEN = -1;

    /** A few microseconds, during which nothing else of this rank moves. */
    private static final int POLLS = 128;

    private DirectReceive() {}

    /** Under the lock, for a primitive type. Returns the message's length, or {@link #NOT_TAKEN} having changed nothing. */
    static int attempt(Engine engine, int rank, long envelope, int type, Object array, long offset, long room) {
        Peer peer = engine.peer(rank);
        Inlet inlet = peer.transport.inlet(rank);
        if (inlet == null
                || peer.filling != null
                || !engine.progress.isAtRest()
                || engine.matcher.hasEarlier(envelope, rank)) {
            return NOT_TAKEN;
        }
        int bytes = awaitFrame(engine, inlet, POLLS) ? inlet.lengthIf(Frames.eagerKind(type), envelope) : -1;
        if (bytes < 0 || bytes > room) {
            return NOT_TAKEN;
        }
        inlet.take(array, offset, bytes);
        peer.framesReceived++;
        engine.inbound.returnCredit(peer, bytes);
        return bytes;
    }

    /**
     * Under the lock, for a long receive that has just been posted. Its sender often starts at the same moment, and an
     * announcement that is met here need not wake the helper, which would interrupt the program for much longer.
     */
    static void meetAnnouncement(Engine engine, Receive posted) {
        Inlet inlet =
                posted.peer < 0 ? null : engine.peer(posted.peer).transport.inlet(posted.peer);
        if (inlet != null && engine.progress.isAtRest() && awaitFrame(engine, inlet, 2 * POLLS)) {
            engine.progress.step(Effort.PASSING);
        }
    }

    private static boolean awaitFrame(Engine engine, Inlet inlet, int mostPolls) {
        for (int polls = engine.waiter.isCrowded() ? 0 : mostPolls; !inlet.hasFrame(); polls--) {
            if (polls == 0) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }
}
