package io.jmpi.core.transport;

import io.jmpi.core.memory.Payload;

/** Takes what a transport delivers, during {@link Transport#poll} or {@link Transport#checkPeers} only. It may call back to send, expose and pull. */
public interface FrameSink {
    /**
     * Consumes one frame. The payload is valid only during the call.
     *
     * @return false if the caller has what it waits for, so that later frames are better left for the next poll
     */
    boolean onFrame(int peer, int kind, long first, long second, Payload payload, long offset, int bytes);

    /** How many frames are worth looking for at once, at least one. A look for a frame that is not there costs time. */
    default int framesWanted() {
        return 1;
    }

    /** The peer is unreachable though it has not left. The transport will not touch memory on its behalf again. */
    void onPeerLost(int peer, String cause);

    /** The same where it is certain that the peer has ended, or that the others have given up this very rank. */
    default void onPeerDied(int peer, String cause) {
        onPeerLost(peer, cause);
    }
}
