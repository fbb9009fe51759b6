package io.jmpi.core.comm;

import io.jmpi.Comm;
import io.jmpi.core.engine.SendBuffer;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.shm.Host;

/** What all communicators of a rank share, beside its engine. */
public interface Job {
    Planner planner();

    Host host();

    /** Where the world's ranks run. */
    Hosts hosts();

    Sheets sheets();

    SendBuffer sendBuffer();

    /** The communicator of this rank alone. */
    Comm self();

    /** Does not return normally. */
    void abort(int exitCode);
}
