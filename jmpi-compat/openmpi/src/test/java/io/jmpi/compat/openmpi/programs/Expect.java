package io.jmpi.compat.openmpi.programs;

import java.util.Arrays;
import java.util.Objects;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** Assertions for programs that run without JUnit. */
final class Expect {
    interface Call {
        void run() throws MPIException;
    }

    private Expect() {}

    static void same(@Nullable Object expected, @Nullable Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected, actual: " + Arrays.deepToString(new Object[] {expected, actual}));
        }
    }

    static void fails(int errorClass, Call call) {
        try {
            call.run();
        } catch (MPIException e) {
            if (e.getErrorClass() != errorClass) {
                throw new AssertionError("expected class " + errorClass + ", not " + e.getErrorClass(), e);
            }
            return;
        }
        throw new AssertionError("expected a failure of class " + errorClass);
    }
}
