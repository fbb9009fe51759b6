package io.jmpi.launch.remote;

import java.nio.charset.StandardCharsets;

/** One message between the launcher and an agent. Both run the same jar, so the format needs no version. */
@SuppressWarnings("ArrayRecordComponent") // frames are never compared
record Frame(Kind kind, int number, byte[] bytes) {
    enum Kind {
        /** To the agent: its {@link Assignment}. */
        ASSIGN,
        /** To the launcher: the bits of the parcels that the host lacks. */
        NEED,
        /** To the agent: begins the file of this absolute name; a number of 1 makes it executable. */
        FILE,
        /** To the agent: the next bytes of that file. */
        CONTENT,
        START,
        /** A request or a reply of the rank with this number. */
        PMI,
        /** Bytes of the stream with this number, or none at its end. The next wait for {@link #TAKEN}. */
        DATA,
        TAKEN,
        /** Either way: a {@link Heartbeat}. */
        ALIVE,
        /** To the agent, which sends it back: one of the {@link Pings}. */
        PING,
        /** To the launcher: the rank, and its exit code as text. */
        EXITED,
        /** To the launcher: an exit code and a cause. */
        FAILED,
        /** To the launcher: the agent was told to stop, and is about to end its ranks. */
        LEAVING,
        /** To the agent: a line for the ranks that listen for deaths. */
        DEATH,
        /** To the agent: the name of a signal for all ranks. */
        SIGNAL,
        /** To the agent: kill this rank, and all that it has started. */
        REMOVE,
        /** To the agent: every rank of the world has exited with 0, or has died. */
        FINISH,
        /** To the agent: the job has failed or is stopped. The number is the grace in milliseconds. */
        KILL,
        /** To the launcher: the ranks are gone and their output is delivered. */
        DONE
    }

    /** The number of the stream that is the job's standard input. */
    static final int INPUT = -1;

    Frame(Kind kind, int number) {
        this(kind, number, new byte[0]);
    }

    Frame(Kind kind, int number, String text) {
        this(kind, number, text.getBytes(StandardCharsets.UTF_8));
    }

    String text() {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
