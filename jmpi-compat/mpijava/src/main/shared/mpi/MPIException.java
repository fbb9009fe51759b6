package mpi;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A failed call. If jmpi reported the failure, the cause is an {@link io.jmpi.MpiException}. */
public class MPIException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    /** A failure with no description. */
    public MPIException() {}

    /** A failure with this description. */
    public MPIException(String message) {
        super(message);
    }

    /** A failure that another one caused. */
    public MPIException(Throwable cause) {
        super(cause);
    }

    MPIException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
