package io.jmpi.core.comm;

import io.jmpi.Comm;
import io.jmpi.core.identity.Acquaintances;
import io.jmpi.core.operation.SendBuffer;
import io.jmpi.core.recovery.Survival;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.SheetLender;
import io.jmpi.core.tuning.Tuner;
import io.jmpi.spi.Connections;
import io.jmpi.spi.FileFactory;
import io.jmpi.spi.TaskPoolFactory;
import io.jmpi.spi.WindowFactory;
import org.jspecify.annotations.Nullable;

/** What all communicators of a rank share, beside its engine. */
public interface Job {
    Planner planner();

    Blueprints blueprints();

    /** Null unless the job is tuned. */
    @Nullable
    Tuner tuner();

    Host host();

    /** Where the world's ranks run. */
    Hosts hosts();

    /** Where these peers run, which may be of other jobs. */
    default Hosts hostsOf(int[] peers) {
        for (int peer : peers) {
            if (peer >= hosts().ranks()) {
                return acquaintances().hostsOf(peers);
            }
        }
        return hosts().select(peers);
    }

    Acquaintances acquaintances();

    Survival survival();

    SheetLender sheets();

    SendBuffer sendBuffer();

    /** The communicator of this rank alone. */
    Comm self();

    // What is built on communicators.
    WindowFactory windows(Communicator comm);

    FileFactory files(Communicator comm);

    TaskPoolFactory pools(Communicator comm);

    Connections connections(Communicator comm);

    /** Does not return normally. */
    void abort(int exitCode);
}
