package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Ports between the ranks of one job. A port's name holds the job's mark, the rank that opened it and a tag. The root of
 * a connecting group sends that rank an empty message, and the two then lead the making of an intercommunicator.
 */
final class Ports {
    private static final int REFUSED = -1;

    private record Port(int rank, int tag) {}

    /** A private duplicate of the world, so that no wildcard receive of the program takes a port's message. */
    private final io.jmpi.Comm channel;

    private final long jobMark;
    private final BitSet open = new BitSet();
    private int opened;

    /** Collective. */
    Ports(io.jmpi.Comm channel) {
        this.channel = channel;
        jobMark = channel.allreduce(ThreadLocalRandom.current().nextLong(), io.jmpi.Op.BXOR);
    }

    io.jmpi.Comm channel() {
        return channel;
    }

    synchronized String open() {
        open.set(opened);
        return prefix() + channel.rank() + ":" + opened++;
    }

    synchronized void close(String name) {
        open.clear(own(name).tag());
    }

    io.jmpi.Intercomm accept(io.jmpi.Comm group, @Nullable String name, int root) {
        return join(group, name, root, true);
    }

    io.jmpi.Intercomm connect(io.jmpi.Comm group, @Nullable String name, int root) {
        return join(group, name, root, false);
    }

    private io.jmpi.Intercomm join(io.jmpi.Comm group, @Nullable String name, int root, boolean accepting) {
        if (group.rank() != root) {
            if (group.bcastInt(0, root) == REFUSED) {
                throw Errors.of(MPI.ERR_PORT, "the root could not use its port");
            }
            return group.intercomm(root, null, 0, 0);
        }
        Port port;
        try {
            port = accepting ? own(name) : parse(name);
        } catch (RuntimeException e) {
            group.bcastInt(REFUSED, root);
            throw e;
        }
        group.bcastInt(0, root);
        int remoteLeader = port.rank();
        if (accepting) {
            remoteLeader = channel.recv(new byte[0], MPI.ANY_SOURCE, port.tag()).source();
        } else {
            channel.ssend(io.jmpi.Buf.of(new byte[0]), port.rank(), port.tag());
        }
        return group.intercomm(root, channel, remoteLeader, port.tag());
    }

    private synchronized Port own(@Nullable String name) {
        Port port = parse(name);
        if (port.rank() != channel.rank() || !open.get(port.tag())) {
            throw Errors.of(MPI.ERR_PORT, "the port " + name + " is not open on this rank");
        }
        return port;
    }

    private Port parse(@Nullable String name) {
        if (name == null) {
            throw Errors.of(MPI.ERR_PORT, "the port is null");
        }
        // Programs pass names around in padded char arrays, and trim() also takes off NULs.
        String text = name.trim();
        if (!text.startsWith(prefix())) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "the port " + text + " is not of this job, and connecting to another job is unsupported");
        }
        String[] numbers = text.substring(prefix().length()).split(":", -1);
        if (numbers.length != 2
                || !numbers[0].matches("\\d{1,9}")
                || !numbers[1].matches("\\d{1,9}")
                || Integer.parseInt(numbers[0]) >= channel.size()) {
            throw Errors.of(MPI.ERR_PORT, text + " is not a name from openPort");
        }
        return new Port(Integer.parseInt(numbers[0]), Integer.parseInt(numbers[1]));
    }

    private String prefix() {
        return "jmpi:" + Long.toHexString(jobMark) + ":";
    }
}
