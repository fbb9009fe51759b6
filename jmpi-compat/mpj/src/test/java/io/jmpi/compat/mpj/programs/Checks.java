package io.jmpi.compat.mpj.programs;

import java.util.Arrays;
import mpi.MPIException;

/** Assertions for programs that have no test library on their class path. */
final class Checks {
    private Checks() {}

    static void equal(Object expected, Object actual) {
        if (!java.util.Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected, actual: " + Arrays.deepToString(new Object[] {expected, actual}));
        }
    }

    static void refused(String reason, Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            if (String.valueOf(e.getMessage()).contains(reason)) {
                return;
            }
            throw new AssertionError("the message lacks: " + reason, e);
        }
        throw new AssertionError("not refused: " + reason);
    }
}
