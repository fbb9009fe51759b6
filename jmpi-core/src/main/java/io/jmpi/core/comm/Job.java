package io.jmpi.core.comm;

import io.jmpi.core.schedule.Planner;
import io.jmpi.core.shm.Host;

/** What all communicators of a rank share, beside its engine. */
public interface Job {
    Planner planner();

    Host host();

    /** Does not return normally. */
    void abort(int exitCode);
}
