package io.jmpi.launch.host;

import io.jmpi.launch.Outcome;
import java.util.Set;

/** What a host reports of its ranks, from any thread. */
public interface RankEvents {
    /** To be called after everything that the rank sent through PMI has been reported. */
    void exited(int rank, int code);

    void fail(Outcome failure);

    /** Nothing more will be heard of a host on which these ranks were started. */
    default void lost(String host, Set<Integer> ranks, Outcome cause) {
        fail(cause);
    }

    /** A host was told to stop, and gives its ranks the job's grace. Each is {@link #lost} when it has exited. */
    default void leaving(String host, Outcome cause) {
        fail(cause);
    }

    boolean hasFailed();
}
