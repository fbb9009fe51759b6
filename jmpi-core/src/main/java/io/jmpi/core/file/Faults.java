package io.jmpi.core.file;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.spi.Failure;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a file's exceptions, which all name its path. */
record Faults(Path path, int rank) {
    MpiException error(ErrorClass errorClass, String operation, String detail) {
        return error(errorClass, operation, -1, detail, null);
    }

    MpiException error(ErrorClass errorClass, String operation, int peer, String detail, @Nullable Throwable cause) {
        String named = path + ": ";
        return new MpiException(
                errorClass, operation, rank, peer, detail.contains(named) ? detail : named + detail, cause);
    }

    /** One that may only follow from another rank's failure. */
    MpiException peersError(ErrorClass errorClass, String operation, String detail) {
        return Failure.of(error(errorClass, operation, -1, detail, null))
                .blamingPeer()
                .exception(operation, rank);
    }

    MpiException error(String operation, Throwable cause) {
        return error(classOf(cause), operation, -1, describe(cause), cause);
    }

    /** Tidies up after a failure, which stays the one to throw. */
    static RuntimeException after(RuntimeException failure, Team.Step step) {
        try {
            step.run();
        } catch (IOException | MpiException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    static ErrorClass classOf(Throwable cause) {
        return switch (cause) {
            case MpiException e -> e.errorClass();
            case NoSuchFileException _ -> ErrorClass.NO_SUCH_FILE;
            case FileAlreadyExistsException _ -> ErrorClass.FILE_EXISTS;
            case AccessDeniedException _ -> ErrorClass.ACCESS;
            case ClosedChannelException _ -> ErrorClass.FILE;
            case IOException _ -> ErrorClass.IO;
            case UnsupportedOperationException _ -> ErrorClass.UNSUPPORTED_OPERATION;
            default -> ErrorClass.OTHER;
        };
    }

    static String describe(Throwable cause) {
        return switch (cause) {
            case MpiException e -> Failure.of(e).detail();
            case NoSuchFileException _ -> "no such file or directory";
            case FileAlreadyExistsException _ -> "the file exists";
            case AccessDeniedException _ -> "permission denied";
            case ClosedChannelException _ -> "the file is closed";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        };
    }
}
