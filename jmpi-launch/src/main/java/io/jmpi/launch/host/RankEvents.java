package io.jmpi.launch.host;

import io.jmpi.launch.Outcome;

/** What a host reports of its ranks, from any thread. */
public interface RankEvents {
    /** To be called after everything that the rank sent through PMI has been reported. */
    void exited(int rank, int code);

    void fail(Outcome failure);

    boolean hasFailed();
}
