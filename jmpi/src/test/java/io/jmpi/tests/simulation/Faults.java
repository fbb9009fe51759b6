package io.jmpi.tests.simulation;

/** What the transports ask and tell a scenario in which ranks lose each other and go on. */
interface Faults {
    Faults NONE = new Faults() {};

    /** Whether all that one rank sends to the other is lost from now on. */
    default boolean loses(int from, int to) {
        return false;
    }

    /** Stands in for the mark that a rank sets in the mailbox of a peer on its host. */
    default void exclude(int rank, int peer) {}

    default boolean isExcluded(int rank) {
        return false;
    }

    /** A peer has begun to read this rank's buffer. */
    default void onPull(int source) {}
}
