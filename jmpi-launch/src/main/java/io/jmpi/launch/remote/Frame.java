package io.jmpi.launch.remote;

import java.nio.charset.StandardCharsets;

/**
 * One message among the launcher and the agents. All run the same jar, so the format needs no version.
 *
 * @param host the number of the host that it is for or from, {@link #ALL} or {@link #NEIGHBOUR}
 * @param sequence its place, from 1, among the frames of that host and direction, or among those for all
 * @param received how many frames of the opposite direction the sender has got
 */
@SuppressWarnings("ArrayRecordComponent") // frames are never compared
record Frame(Kind kind, int number, byte[] bytes, int host, long sequence, long received) {
    enum Kind {
        // The first frame on an agent's standard input.

        /** This is the link to the parent. It holds the {@link JobSecret}. */
        SERVE,
        /** The parent will call through the network. It holds the secret too. */
        LISTEN,
        /** Run no ranks, but join this link to the agent that listens at this address. */
        BRIDGE,

        // Between the two ends of one link.

        /** A step in proving the secret. */
        PROOF,
        /** Down: the {@link Target} as which the parent has reached the agent. */
        GREET,
        /** A {@link Heartbeat}. */
        ALIVE,
        /** Up: the paths of parcels. */
        NEED,
        /** Down: begins the file of this absolute name; a number of 1 makes it executable. */
        FILE,
        /** Down: the next bytes of that file. */
        CONTENT,
        /** Down: the parcels are complete, unless this says why not. */
        SENT,
        /** Down, and on to every child: the way to the launcher is new, so send again what it has not confirmed. */
        RESEND,
        /** Down: this host is given up. Its children may not be. */
        DROP,
        /** Down, and on to every child: the world is over. */
        DISMISS,

        // Between the launcher and one agent.

        /** It only confirms frames, and has no place among them. */
        RECEIPT,
        /** To the launcher: the agent is there, and listens at this address, if any. */
        JOINED,
        /** To the agent: a {@link Target} that is to be its child. */
        OPEN,
        /** To the launcher: the number of a child whose link has ended, and why. */
        BROKEN,
        /** The same, for a child that did not answer in time. */
        SILENT,
        /** To the agent: its {@link Assignment}. */
        ASSIGN,
        /** To the launcher: the host has all its files. */
        STAGED,
        /** A request or a reply of the rank with this number. */
        PMI,
        /** To the launcher: what ranks have put, and which have entered the fence. */
        FENCE,
        /** Bytes of the stream with this number, or none at its end. The next wait for {@link #TAKEN}. */
        DATA,
        TAKEN,
        /** To the agent, which sends it back. It tells at once what a heartbeat tells only after its timeout. */
        PING,
        /** To the launcher: the rank, and its exit code as text. */
        EXITED,
        /** To the launcher: an exit code and a cause. */
        FAILED,
        /** To the launcher: the agent was told to stop, and is about to end its ranks. */
        LEAVING,
        /** To the launcher: the ranks are gone and their output is delivered. */
        DONE,

        // From the launcher to all agents.

        /** The job survives lost hosts. An agent that joins such a job is told alone, too. */
        SURVIVE,
        START,
        /** What ranks have put, and whether the fence is complete. */
        VALUES,
        /** A line for the ranks that listen for deaths. */
        DEATH,
        /** The name of a signal for all ranks. */
        SIGNAL,
        /** Kill this rank, and all that it has started. */
        REMOVE,
        /** Every rank of the world has exited with 0, or has died. */
        FINISH,
        /** The job has failed or is stopped. The number is the grace in milliseconds. */
        KILL
    }

    /** The number of the stream that is the job's standard input. */
    static final int INPUT = -1;

    static final int ALL = -1;
    static final int NEIGHBOUR = -2;

    Frame(Kind kind, int number, byte[] bytes) {
        this(kind, number, bytes, NEIGHBOUR, 0, 0);
    }

    Frame(Kind kind, int number) {
        this(kind, number, new byte[0]);
    }

    Frame(Kind kind, int number, String text) {
        this(kind, number, text.getBytes(StandardCharsets.UTF_8));
    }

    Frame addressed(int toOrFrom, long place, long confirmed) {
        return new Frame(kind, number, bytes, toOrFrom, place, confirmed);
    }

    String text() {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
