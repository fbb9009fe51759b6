package io.jmpi.core.comm;

import io.jmpi.core.schedule.Planner;

/** What all communicators of a rank share, beside its engine. */
public interface Job {
    Planner planner();

    /** Does not return normally. */
    void abort(int exitCode);
}
