package io.jmpi;

import io.jmpi.spi.Failure;
import java.io.Serial;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A failed call. The message names the operation, the rank, the peer and the offending value, where they apply. */
public final class MpiException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final ErrorClass errorClass;
    private final @Nullable String operation;
    private final int rank;
    private final int peer;

    @SuppressWarnings({"UnusedVariable", "FieldCanBeFinal"}) // the runtime reads and replaces it through a VarHandle
    private transient @Nullable Failure failure;

    /** A failure that belongs to no operation. */
    public MpiException(ErrorClass errorClass, String detail) {
        this(errorClass, detail, null);
    }

    /** A failure that belongs to no operation, with its cause. */
    public MpiException(ErrorClass errorClass, String detail, @Nullable Throwable cause) {
        super(detail, cause);
        this.errorClass = errorClass;
        this.operation = null;
        this.rank = -1;
        this.peer = -1;
    }

    /** A failure of an operation on a rank; {@code peer} is negative if there is none. */
    public MpiException(
            ErrorClass errorClass, String operation, int rank, int peer, String detail, @Nullable Throwable cause) {
        super(operation + " on rank " + rank + (peer < 0 ? "" : " with peer " + peer) + ": " + detail, cause);
        this.errorClass = errorClass;
        this.operation = operation;
        this.rank = rank;
        this.peer = peer;
        failure = new Failure(errorClass, peer, detail, cause);
    }

    /** The kind of failure. */
    public ErrorClass errorClass() {
        return errorClass;
    }

    /** Whether a rank has died or the communicator is revoked, so that {@link Comm#shrink} is the way on. */
    public boolean isRecoverable() {
        return errorClass == ErrorClass.PROC_FAILED || errorClass == ErrorClass.REVOKED;
    }

    /** The operation that failed, such as {@code recv}. */
    public Optional<String> operation() {
        return Optional.ofNullable(operation);
    }

    /** The caller's rank in the operation's communicator. */
    public OptionalInt rank() {
        return rank < 0 ? OptionalInt.empty() : OptionalInt.of(rank);
    }

    /** The other side's rank in the operation's communicator. */
    public OptionalInt peer() {
        return peer < 0 ? OptionalInt.empty() : OptionalInt.of(peer);
    }
}
