package io.jmpi.launch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended.
 *
 * @param exitCode from 0 to 255
 * @param failure the first cause, such as "rank 1 exited with code 3", or null if every rank ran to its end
 * @param deadlock the report that has been printed, if that was the cause
 */
public record Outcome(
        int exitCode, @Nullable String failure, @Nullable String deadlock) {
    /** The exit code of a job that ran out of time, as in Open MPI. */
    public static final int TIMED_OUT = 110;

    static final Outcome SUCCESS = new Outcome(0, null);

    /** The JDK reports death by a signal as this plus its number, as shells do. */
    private static final int SIGNAL_BASE = 128;

    static final Outcome STOPPED = new Outcome(SIGNAL_BASE + 2, "interrupted");

    public Outcome(int exitCode, @Nullable String failure) {
        this(exitCode, failure, null);
    }

    public boolean succeeded() {
        return failure == null;
    }

    static boolean isSignal(int code) {
        return code > SIGNAL_BASE;
    }

    /** Whether it is that of SIGHUP, SIGINT or SIGTERM, which a whole process group may have got. */
    static boolean isStopSignal(int code) {
        return code == SIGNAL_BASE + 1 || code == SIGNAL_BASE + 2 || code == SIGNAL_BASE + 15;
    }

    static Outcome timedOut(Duration timeout) {
        long millis = timeout.toMillis();
        return new Outcome(
                TIMED_OUT, "timed out after " + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms"));
    }

    static Outcome exited(int rank, int code) {
        return new Outcome(code, "rank " + rank + " exited with " + describe(code));
    }

    /** For a rank whose exit the job survives. */
    static Outcome died(int code) {
        return new Outcome(
                Math.max(1, code),
                "it exited with " + describe(code) + (isSignal(code) ? "" : ", without finalizing MPI"));
    }

    private static String describe(int code) {
        String signal = switch (code - SIGNAL_BASE) {
            case 1 -> "SIGHUP";
            case 2 -> "SIGINT";
            case 4 -> "SIGILL";
            case 6 -> "SIGABRT";
            case 7 -> "SIGBUS";
            case 8 -> "SIGFPE";
            case 9 -> "SIGKILL";
            case 10 -> "SIGUSR1";
            case 11 -> "SIGSEGV";
            case 12 -> "SIGUSR2";
            case 13 -> "SIGPIPE";
            case 15 -> "SIGTERM";
            default -> null;
        };
        return "code " + code + (signal == null ? "" : " (" + signal + ")");
    }

    static Outcome aborted(int rank, int code, String awaitedHosts) {
        // Only the low byte reaches the shell, and 256 must not pass for success.
        int exitCode = code != 0 && (code & 0xff) == 0 ? 1 : code & 0xff;
        String waiting = awaitedHosts.isEmpty() ? "" : ", while it waited for " + awaitedHosts;
        return new Outcome(exitCode, "rank " + rank + " aborted the job with code " + code + waiting);
    }
}
