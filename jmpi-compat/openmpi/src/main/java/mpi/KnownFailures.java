package mpi;

import org.jspecify.annotations.Nullable;

/** A communicator's dead ranks in the order in which this rank learned of them, since MPI acknowledges them by count. */
final class KnownFailures {
    private io.jmpi.@Nullable Group failed;
    private int acknowledged;

    synchronized io.jmpi.Group update(io.jmpi.Comm comm) {
        failed = failed == null ? comm.failed() : failed.union(comm.failed());
        return failed;
    }

    /** Returns how many are acknowledged by now. */
    synchronized int acknowledge(io.jmpi.Comm comm, int count) {
        if (count < 0) {
            throw Errors.of(MPI.ERR_ARG, "the number of failures to acknowledge is negative: " + count);
        }
        int known = update(comm).size();
        if (count > 0 && count >= known) {
            comm.acknowledgeFailures();
            acknowledged = update(comm).size(); // a death in between may have been acknowledged too
        } else {
            acknowledged = Math.max(acknowledged, count);
        }
        return acknowledged;
    }
}
