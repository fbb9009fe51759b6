package mpjdev;

import mpjbuf.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A communicator that sends whole buffers. Programs also look for this class, to learn that {@code main} has three
 * arguments before their own. The argument {@code pt2pt} must be true: the messages of collectives are private.
 */
public abstract class Comm {
    Comm() {}

    /** The caller's rank. */
    public abstract int id() throws MPJDevException;

    /** The number of ranks. */
    public abstract int size() throws MPJDevException;

    /** Returns once every rank has called it. */
    public abstract void barrier() throws MPJDevException;

    /** Sends the whole buffer. */
    public abstract void send(Buffer buffer, int dest, int tag, boolean pt2pt) throws MPJDevException;

    /** Starts {@link #send}. */
    public abstract Request isend(Buffer buffer, int dest, int tag, boolean pt2pt) throws MPJDevException;

    /** As {@link #send}, and returns once a receive has matched the message. */
    public abstract void ssend(Buffer buffer, int dest, int tag, boolean pt2pt) throws MPJDevException;

    /** Starts {@link #ssend}. */
    public abstract Request issend(Buffer buffer, int dest, int tag, boolean pt2pt) throws MPJDevException;

    /** Replaces what the buffer holds with a message of any length. */
    public abstract Status recv(Buffer buffer, int source, int tag, boolean pt2pt) throws MPJDevException;

    /** Starts {@link #recv}. The wait or test that completes it fills in the status. */
    public abstract Request irecv(Buffer buffer, int source, int tag, @Nullable Status status, boolean pt2pt)
            throws MPJDevException;

    /** Waits for a matching message and describes it. */
    public abstract Status probe(int source, int tag) throws MPJDevException;

    /** Describes a matching message, or returns null if none has arrived. */
    public abstract @Nullable Status iprobe(int source, int tag) throws MPJDevException;

    /** Collective: a communicator of these ranks, or null outside them. */
    public abstract @Nullable Comm create(int[] ranks) throws MPJDevException;

    /** As {@link mpi.Intracomm#Split}. */
    public abstract @Nullable Comm split(int color, int key) throws MPJDevException;

    /** As {@link mpi.Comm#Free}. */
    public abstract void free() throws MPJDevException;
}
