package io.jmpi.spi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.datatype.RecordType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Why an operation failed. The exception is made by the thread that asks, so that its stack shows the program's call.
 *
 * @param peer a rank of the operation's communicator, or negative
 * @param blamesPeer whether it may only follow from another rank's failure, whose report is then the one to show
 */
public record Failure(
        ErrorClass errorClass,
        int peer,
        String detail,
        @Nullable Throwable cause,
        boolean blamesPeer) {
    /** An exception keeps its failure in a private field, since that is no part of the API. */
    private static final class Carried {
        static final VarHandle FIELD = find();

        private static VarHandle find() {
            try {
                return MethodHandles.privateLookupIn(MpiException.class, MethodHandles.lookup())
                        .findVarHandle(MpiException.class, "failure", Failure.class);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.toString(), e);
            }
        }
    }

    public Failure(ErrorClass errorClass, int peer, String detail, @Nullable Throwable cause) {
        this(
                errorClass,
                peer,
                detail,
                cause,
                errorClass == ErrorClass.PROC_ABORTED
                        || errorClass == ErrorClass.PROC_FAILED
                        || errorClass == ErrorClass.REVOKED);
    }

    public Failure(ErrorClass errorClass, int peer, String detail) {
        this(errorClass, peer, detail, null);
    }

    public static Failure unusableBuffer(int peer, RuntimeException cause) {
        String detail = cause instanceof RecordType.Fault
                ? String.valueOf(cause.getMessage())
                : "the buffer's arena was closed during the operation";
        return new Failure(ErrorClass.BUFFER, peer, detail, cause);
    }

    /** For a block of a collective, which must have exactly the length that is wanted. */
    public static Failure otherCount(int peer, long sentBytes, long wantedBytes) {
        boolean longer = sentBytes > wantedBytes;
        return new Failure(
                longer ? ErrorClass.TRUNCATE : ErrorClass.COUNT,
                peer,
                "the ranks' counts differ: a message of " + sentBytes + " bytes "
                        + (longer ? "does not fit" : "does not fill") + " a block of " + wantedBytes);
    }

    public static Failure sessionClosed() {
        return new Failure(ErrorClass.COMM, -1, "the session is closed");
    }

    public static Failure revoked() {
        return new Failure(ErrorClass.REVOKED, -1, "the communicator has been revoked");
    }

    public static Failure peerLeft(int peer) {
        return new Failure(ErrorClass.PROC_ABORTED, peer, "the peer has already finished");
    }

    /** What the exception says, without its operation and rank. */
    public static Failure of(MpiException thrown) {
        Failure carried = (Failure) Carried.FIELD.get(thrown);
        return carried != null
                ? carried
                : new Failure(thrown.errorClass(), -1, String.valueOf(thrown.getMessage()), thrown.getCause());
    }

    public Failure blamingPeer() {
        return new Failure(errorClass, peer, detail, cause, true);
    }

    public Failure withDetail(String newDetail) {
        return new Failure(errorClass, peer, newDetail, cause, blamesPeer);
    }

    public Failure withCause(Throwable newCause) {
        return new Failure(errorClass, peer, detail, newCause, blamesPeer);
    }

    public MpiException exception(String operation, int rank) {
        MpiException exception = new MpiException(errorClass, operation, rank, peer, detail, cause);
        Carried.FIELD.set(exception, this);
        return exception;
    }
}
