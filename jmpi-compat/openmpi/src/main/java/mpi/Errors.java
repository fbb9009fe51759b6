package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** Turns a failure into what its handler asks for: the end of the job, or an {@link MPIException}. */
final class Errors {
    /** Open MPI's value, which its Java API can report but has no constant for. */
    private static final int ERR_RMA_RANGE = 68;

    /** A failure of a class that {@link ErrorClass} lacks. */
    private static final class Failure extends RuntimeException {
        @Serial
        private static final long serialVersionUID = 1;

        private final int code;

        Failure(int code, String message) {
            super(message);
            this.code = code;
        }
    }

    private Errors() {}

    static RuntimeException of(int code, String message) {
        return new Failure(code, message);
    }

    /** For a call that belongs to no communicator, window or file. */
    static MPIException fail(RuntimeException e) {
        return MPI.COMM_WORLD.fail(e);
    }

    /** Returns the exception to throw, unless the job ends. A Java error, such as a null argument, is thrown as it is. */
    static MPIException fail(Errhandler handler, RuntimeException e) {
        if (!Environment.isRunning()) {
            return notRunning();
        }
        MPIException failure = checked(e);
        if (handler.endsJob) {
            endJob(failure);
        }
        return failure;
    }

    static MPIException checked(RuntimeException e) {
        int code = switch (e) {
            case MpiException failure -> codeOf(failure.errorClass());
            case Failure failure -> failure.code;
            default -> throw e;
        };
        return new MPIException(code, e.getMessage(), blamesAPeer(e) ? e : e.getCause());
    }

    /** The runtime keeps such a failure from hiding the peer's own, if it finds it among an exception's causes. */
    private static boolean blamesAPeer(@Nullable Throwable failure) {
        return failure instanceof MpiException e
                && (e.errorClass() == ErrorClass.PROC_ABORTED
                        || e.errorClass() == ErrorClass.PROC_FAILED
                        || e.errorClass() == ErrorClass.REVOKED
                        || (e.errorClass() == ErrorClass.OTHER && e.peer().isPresent()));
    }

    static void call(Errhandler handler, int errorCode) throws MPIException {
        MPI.check();
        if (handler.endsJob) {
            endJob(new MPIException(errorCode, "the program called the error handler with code " + errorCode, null));
        }
    }

    static MPIException notRunning() {
        String state = Environment.isFinalized() ? "MPI.Finalize has been called" : "MPI.Init has not been called";
        return new MPIException(MPI.ERR_OTHER, state, null);
    }

    private static void endJob(MPIException failure) {
        io.jmpi.Comm world = MPI.COMM_WORLD.peer();
        if (blamesAPeer(failure.getCause())) {
            Environment.endLaunchedJob(failure);
        }
        System.err.println("jmpi: an error on rank " + world.rank()
                + " ends the job; to catch it, call setErrhandler(MPI.ERRORS_RETURN)");
        failure.printStackTrace(System.err);
        int code = failure.getErrorCode();
        world.abort(code > 0 && code <= MPI.ERR_LASTCODE ? code : MPI.ERR_UNKNOWN);
    }

    private static int codeOf(ErrorClass errorClass) {
        return switch (errorClass) {
            case BUFFER -> MPI.ERR_BUFFER;
            case COUNT -> MPI.ERR_COUNT;
            case TYPE -> MPI.ERR_TYPE;
            case TAG -> MPI.ERR_TAG;
            case COMM -> MPI.ERR_COMM;
            case RANK -> MPI.ERR_RANK;
            case ROOT -> MPI.ERR_ROOT;
            case OP -> MPI.ERR_OP;
            case REQUEST -> MPI.ERR_REQUEST;
            case ARG -> MPI.ERR_ARG;
            case TRUNCATE -> MPI.ERR_TRUNCATE;
            case PROC_ABORTED -> MPI.ERR_PROC_ABORTED;
            case NO_MEM -> MPI.ERR_NO_MEM;
            case UNSUPPORTED_OPERATION -> MPI.ERR_UNSUPPORTED_OPERATION;
            case GROUP -> MPI.ERR_GROUP;
            case TOPOLOGY -> MPI.ERR_TOPOLOGY;
            case DIMS -> MPI.ERR_DIMS;
            case WIN -> MPI.ERR_WIN;
            case RMA_SYNC -> MPI.ERR_RMA_SYNC;
            case FILE -> MPI.ERR_FILE;
            case NO_SUCH_FILE -> MPI.ERR_NO_SUCH_FILE;
            case FILE_EXISTS -> MPI.ERR_FILE_EXISTS;
            case ACCESS -> MPI.ERR_ACCESS;
            case IO -> MPI.ERR_IO;
            case CONVERSION -> MPI.ERR_CONVERSION;
            case RMA_RANGE -> ERR_RMA_RANGE;
            case PROC_FAILED -> MPI.ERR_PROC_FAILED;
            case REVOKED -> MPI.ERR_REVOKED;
            case PORT -> MPI.ERR_PORT;
            case NAME -> MPI.ERR_NAME;
            case SPAWN -> MPI.ERR_SPAWN;
            case INTERRUPTED, OTHER -> MPI.ERR_OTHER;
        };
    }
}
