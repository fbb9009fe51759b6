package io.jmpi.tests.simulation;

import io.jmpi.core.recovery.BallotView;

/** What a scenario sees of the frames in all {@link Port}s, and does to them. */
interface Wiretap {
    Wiretap NONE = new Wiretap() {};

    /** Whether all that the rank sends to the peer is lost from now on. */
    default boolean loses(int rank, int peer) {
        return false;
    }

    /** At each try to send one. It does not return if the rank dies there. */
    default void beforeBallot(int rank, int peer, BallotView ballot) {}

    default void afterBallot(int rank, int peer, BallotView ballot) {}
}
