package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import org.jspecify.annotations.Nullable;

/**
 * Why an operation failed. The exception is made by the thread that asks, so that its stack shows the program's call.
 *
 * @param peer a rank of the operation's communicator, or negative
 */
record Failure(
        ErrorClass errorClass,
        int peer,
        String detail,
        @Nullable Throwable cause) {
    Failure(ErrorClass errorClass, int peer, String detail) {
        this(errorClass, peer, detail, null);
    }

    static Failure freedMemory(int peer, RuntimeException cause) {
        return new Failure(ErrorClass.BUFFER, peer, "the buffer's arena was closed during the operation", cause);
    }

    static Failure sessionClosed() {
        return new Failure(ErrorClass.COMM, -1, "the session is closed");
    }

    static Failure peerLeft(int peer) {
        return new Failure(ErrorClass.PROC_ABORTED, peer, "the peer has already finished");
    }
}
