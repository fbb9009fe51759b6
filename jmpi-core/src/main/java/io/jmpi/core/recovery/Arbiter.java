package io.jmpi.core.recovery;

import io.jmpi.core.protocol.Notes;
import java.util.BitSet;

/**
 * Decides who is dead. A rank that has lost a peer cannot tell a death from a cut network, and two ranks must not go on each
 * without the other. So sooner or later an arbiter either finds the peer dead, for all survivors, or ends this rank.
 */
interface Arbiter {
    /** Whether it decides on the peer. */
    boolean judges(int peer);

    /**
     * Under the engine's lock, at each tick once a peer is lost.
     *
     * @param suspects those of its peers that are lost, and not yet found dead
     */
    void consider(BitSet suspects, long now);

    /** Under that lock. Returns false if the note is none of its own, or is malformed. */
    default boolean onNote(Notes.Note note) {
        return false;
    }

    /** At each tick, without the lock. */
    default void afterTick() {}
}
