package io.jmpi.launch;

import org.jspecify.annotations.Nullable;

/**
 * How a job ended.
 *
 * @param exitCode from 0 to 255
 * @param failure the first cause, such as "rank 1 exited with code 3", or null if every rank ran to its end
 */
public record Outcome(int exitCode, @Nullable String failure) {
    /** The exit code of a job that ran out of time, as in Open MPI. */
    public static final int TIMED_OUT = 110;

    static final Outcome SUCCESS = new Outcome(0, null);

    /** The JDK reports death by a signal as this plus its number, as shells do. */
    private static final int SIGNAL_BASE = 128;

    static final int INTERRUPTED = SIGNAL_BASE + 2;

    public boolean succeeded() {
        return failure == null;
    }

    static Outcome exited(int rank, int code) {
        String signal = switch (code - SIGNAL_BASE) {
            case 1 -> "SIGHUP";
            case 2 -> "SIGINT";
            case 4 -> "SIGILL";
            case 6 -> "SIGABRT";
            case 7 -> "SIGBUS";
            case 8 -> "SIGFPE";
            case 9 -> "SIGKILL";
            case 11 -> "SIGSEGV";
            case 13 -> "SIGPIPE";
            case 15 -> "SIGTERM";
            default -> null;
        };
        return new Outcome(
                code, "rank " + rank + " exited with code " + code + (signal == null ? "" : " (" + signal + ")"));
    }

    static Outcome aborted(int rank, int code) {
        // Only the low byte reaches the shell, and 256 must not pass for success.
        int exitCode = code != 0 && (code & 0xff) == 0 ? 1 : code & 0xff;
        return new Outcome(exitCode, "rank " + rank + " aborted the job with code " + code);
    }
}
