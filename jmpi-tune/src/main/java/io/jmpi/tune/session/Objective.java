package io.jmpi.tune.session;

import io.jmpi.tune.ensemble.Configuration;
import java.io.IOException;

/** What a search minimises. It is called from one thread. */
public interface Objective {
    /**
     * A failure of the configuration is an outcome. An exception ends the search, which can be resumed.
     *
     * @param limitSeconds the cost past which the run may be cut short; it can be infinite
     */
    Outcome measure(Configuration configuration, double limitSeconds) throws IOException, InterruptedException;

    /** False for a simulation: nothing is measured twice, and costs are not time on the clock. */
    default boolean isNoisy() {
        return true;
    }
}
