package io.jmpi.fabric;

import java.nio.ByteBuffer;

/** Who may connect to a {@link TcpWire}, and by which names and keys: the ranks of a job, or the peers of a bridge. */
interface TcpCircle {
    int NAMES_BYTES = 16;

    /** As {@link Wire#transportName}. */
    String transportName();

    /** How many may connect at present, give or take this end. */
    int size();

    TcpAddress addressAt(TcpListener listener);

    /** Adds the {@link #NAMES_BYTES} by which a hello to the peer names both ends. They are no secret. */
    void nameEnds(ByteBuffer hello, int peer);

    /** The peer that such names claim to come from, or -1 if it is a stranger or wants another end. */
    int diallerOf(ByteBuffer names);

    JobKey keyFor(int peer);

    /** Whether this end's connection wins if both have dialled. It is true for one of the two. */
    boolean precedes(int peer);

    /** Whether each end numbers its peers in its own way, so that the source which a packet names means nothing. */
    boolean hasOwnNumbers();

    /** The peer's link has ended for good, so nothing more is asked about it. */
    default void dismiss(int peer) {}
}
