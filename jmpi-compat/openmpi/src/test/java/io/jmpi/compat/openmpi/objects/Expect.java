package io.jmpi.compat.openmpi.objects;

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

    static void equal(@Nullable Object expected, @Nullable Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected and actual: " + Arrays.deepToString(new Object[] {expected, actual}));
        }
    }

    /** Returns the message. */
    static String fails(int errorClass, Call call) {
        try {
            call.run();
        } catch (MPIException e) {
            if (e.getErrorClass() != errorClass) {
                throw new AssertionError("expected class " + errorClass + ", not " + e.getErrorClass(), e);
            }
            return String.valueOf(e.getMessage());
        }
        throw new AssertionError("expected an error of class " + errorClass);
    }
}
