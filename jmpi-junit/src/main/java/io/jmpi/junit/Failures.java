package io.jmpi.junit;

import java.io.Serial;
import java.time.Duration;
import java.util.SortedMap;
import java.util.concurrent.TimeoutException;

/** Words the failures of a job, whether its ranks are threads or processes. */
final class Failures {
    private Failures() {}

    /** Notes the rank on its exception, which keeps its type so that IDEs can show expected and actual values. */
    static Throwable onRank(int rank, Throwable failure) {
        failure.addSuppressed(new Note("thrown on rank " + rank));
        return failure;
    }

    /** The text and stack of an exception that cannot be serialized. */
    static Throwable plainCopy(Throwable failure) {
        Throwable copy = new AssertionError(failure.toString());
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }

    /** A missed deadline, with the stacks of the ranks that had not ended. */
    static TimeoutException timeout(Duration limit, SortedMap<Integer, StackTraceElement[]> stacks) {
        StringBuilder text = new StringBuilder("the job did not end within " + limit.toSeconds() + " s");
        stacks.forEach((rank, stack) -> {
            text.append("\nrank ").append(rank).append(" is");
            for (StackTraceElement frame : stack) {
                if (frame.getClassName().startsWith("org.junit.platform.commons.util.ReflectionUtils")) {
                    break; // The rest is the same for every test.
                }
                text.append("\n    in ").append(frame);
            }
        });
        return new TimeoutException(text.toString());
    }

    private static final class Note extends Exception {
        @Serial
        private static final long serialVersionUID = 1;

        Note(String text) {
            super(text, null, false, false);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // The class's name would be noise in a stack trace.
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
