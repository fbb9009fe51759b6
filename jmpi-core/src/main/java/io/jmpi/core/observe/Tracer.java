package io.jmpi.core.observe;

import io.jmpi.Comm;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Gateway;
import io.jmpi.core.schedule.Hosts;

/** An interceptor that records one rank's calls. */
public interface Tracer extends Gateway {
    /** A collective call, before which nothing is recorded. {@code context} is the world's. */
    void open(Comm world, Context context, Hosts hosts);

    /** {@code orderly} marks the trace as complete. Only the first call on an open trace counts. */
    void close(boolean orderly);
}
