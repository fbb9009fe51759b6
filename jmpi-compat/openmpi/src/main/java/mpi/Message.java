package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Holds a message that a probe has taken out of matching, until it is received. */
public final class Message {
    private io.jmpi.@Nullable Message claimed;
    private Comm comm = MPI.COMM_WORLD;

    /** Holds no message yet. */
    public Message() {}

    /** Whether it holds no message. */
    public boolean isNull() {
        return claimed == null;
    }

    /** Whether it holds the result of a probe of {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return claimed != null && claimed.status().source() == MPI.PROC_NULL;
    }

    /** Waits for a matching message, and holds it. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        try {
            return hold(comm.peer().claim(source, tag), comm);
        } catch (RuntimeException e) {
            throw comm.fail(e);
        }
    }

    /** Holds a matching message if one has arrived, and otherwise returns null. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        try {
            io.jmpi.Message found = comm.peer().tryClaim(source, tag).orElse(null);
            return found == null ? null : hold(found, comm);
        } catch (RuntimeException e) {
            throw comm.fail(e);
        }
    }

    /** Receives the message. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        try {
            io.jmpi.Buf<Object> into = type.view(buf, count);
            return new Status(take().recv(into));
        } catch (RuntimeException e) {
            throw comm.fail(e);
        }
    }

    /** Starts to receive the message. */
    public Request imRecv(Buffer buf, int count, Datatype type) throws MPIException {
        try {
            io.jmpi.Buf<Object> into = type.view(buf, count);
            return comm.request(take().irecv(into));
        } catch (RuntimeException e) {
            throw comm.fail(e);
        }
    }

    private Status hold(io.jmpi.Message message, Comm from) {
        claimed = message;
        comm = from;
        return new Status(message.status());
    }

    private io.jmpi.Message take() {
        io.jmpi.Message message = claimed;
        if (message == null) {
            throw new MpiException(ErrorClass.REQUEST, "there is no message to receive: call mProbe first");
        }
        claimed = null;
        return message;
    }
}
