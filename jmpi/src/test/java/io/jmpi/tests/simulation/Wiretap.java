package io.jmpi.tests.simulation;

import io.jmpi.core.recovery.BallotView;

/** What a scenario sees of the ballots in all {@link Port}s. */
interface Wiretap {
    Wiretap NONE = new Wiretap() {};

    /** At each try to send one. It does not return if the rank dies there. */
    default void beforeBallot(int rank, int peer, BallotView ballot) {}

    default void afterBallot(int rank, int peer, BallotView ballot) {}
}
