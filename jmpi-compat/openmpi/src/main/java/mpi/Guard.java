package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a call that is off the hot path, and hands its failure to an error handler: by default, the world's. */
final class Guard {
    private Guard() {}

    static <T extends @Nullable Object> T get(Supplier<T> call) throws MPIException {
        MPI.check();
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    static <T extends @Nullable Object> T get(Errhandler handler, Supplier<T> call) throws MPIException {
        MPI.check();
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw Errors.fail(handler, e);
        }
    }

    static void run(Runnable call) throws MPIException {
        MPI.check();
        try {
            call.run();
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    static void run(Errhandler handler, Runnable call) throws MPIException {
        MPI.check();
        try {
            call.run();
        } catch (RuntimeException e) {
            throw Errors.fail(handler, e);
        }
    }
}
