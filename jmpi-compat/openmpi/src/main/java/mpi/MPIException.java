package mpi;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A failed call. Its code and its class are the same one of {@link MPI}'s {@code ERR_} constants. */
public final class MPIException extends Exception {
    @Serial
    private static final long serialVersionUID = 1;

    private final int errorClass;

    MPIException(int errorClass, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    /** A program's own failure, with the code {@link MPI#SUCCESS}. */
    public MPIException(String message) {
        super(message);
        errorClass = MPI.SUCCESS;
    }

    /** A program's own failure, with the code {@link MPI#SUCCESS}. */
    public MPIException(Throwable cause) {
        super(cause);
        errorClass = MPI.SUCCESS;
    }

    /** The same as {@link #getErrorClass()}. */
    public int getErrorCode() {
        return errorClass;
    }

    /** The kind of failure. */
    public int getErrorClass() {
        return errorClass;
    }
}
