package io.jmpi.launch.pmi;

/** What ranks tell the PMI server. Each event is reported before the rank gets its reply. */
public interface PmiEvents {
    void initialized(int rank);

    void enteredBarrier(int rank);

    /** The barrier is complete, perhaps without ranks that have died. */
    default void leftBarrier() {}

    void finalized(int rank);

    void aborted(int rank, int code);

    /** The rank has failed because a peer is gone. It keeps quiet until its turn comes, if it ever does. */
    default void standsBy(int rank, Runnable turn) {
        turn.run();
    }

    /** A rank broke the protocol, or the server cannot go on. */
    void failed(String cause);
}
