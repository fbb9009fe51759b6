package io.jmpi.bench;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Request;
import java.util.Locale;

/** A non-blocking operation, named for what the timed rank does. The other end of a message is the last rank. */
public enum Operation {
    SEND,
    RECEIVE,
    ALLREDUCE,
    BCAST,
    ALLTOALL;

    static final int TIMED_RANK = 0;

    /** Its name in options and tables. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** How many messages of the given size a rank's buffer holds. */
    int blocks(Comm world) {
        return this == ALLTOALL ? world.size() : 1;
    }

    Request start(Comm world, Buf<double[]> outgoing, Buf<double[]> incoming) {
        int last = world.size() - 1;
        return switch (this) {
            case SEND -> startMessage(world, TIMED_RANK, last, outgoing, incoming);
            case RECEIVE -> startMessage(world, last, TIMED_RANK, outgoing, incoming);
            case ALLREDUCE -> world.nonblocking().allreduce(outgoing, incoming, Op.SUM);
            case BCAST -> world.nonblocking().bcast(world.rank() == last ? outgoing : incoming, last);
            case ALLTOALL -> world.nonblocking().alltoall(outgoing, incoming);
        };
    }

    private static Request startMessage(Comm world, int sender, int receiver, Buf<?> outgoing, Buf<?> incoming) {
        return world.rank() == sender
                ? world.isend(outgoing, receiver, 0)
                : world.irecv(incoming, world.rank() == receiver ? sender : Comm.PROC_NULL, 0);
    }
}
