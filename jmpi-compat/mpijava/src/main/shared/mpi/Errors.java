package mpi;

import io.jmpi.MpiException;
import io.jmpi.compat.mpj.Membership;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns failures into {@link MPIException}, under the process's error handler. */
final class Errors {
    static final Errhandler RETURN = new Errhandler(false);
    static volatile Errhandler handler = RETURN;

    private Errors() {}

    static MPIException of(String message) {
        return handled(new MPIException(message));
    }

    static MPIException of(String message, Throwable cause) {
        return handled(new MPIException(message + ": " + cause, cause));
    }

    static MPIException of(MpiException failure) {
        return handled(new MPIException(failure.getMessage(), failure));
    }

    static <T> T required(@Nullable T value, String name) {
        if (value == null) {
            throw of("the " + name + " is null");
        }
        return value;
    }

    static void run(Runnable call) {
        try {
            call.run();
        } catch (MpiException e) {
            throw of(e);
        }
    }

    static <T extends @Nullable Object> T get(Supplier<T> call) {
        try {
            return call.get();
        } catch (MpiException e) {
            throw of(e);
        }
    }

    private static MPIException handled(MPIException failure) {
        if (handler.fatal) {
            System.err.println("jmpi: fatal error: " + failure.getMessage());
            Membership.world().abort(1);
        }
        return failure;
    }
}
