package io.jmpi.tune.session;

/**
 * How one run ended.
 *
 * @param seconds the cost if it finished; else how long it ran
 * @param detail why it failed, with the end of its output; empty otherwise
 */
public record Outcome(Status status, double seconds, String detail) {
    /** The names are stored in journals. */
    public enum Status {
        FINISHED,
        CUT_SHORT,
        CRASHED,
        WRONG_OUTPUT
    }

    public static Outcome finished(double seconds) {
        return new Outcome(Status.FINISHED, seconds, "");
    }

    public static Outcome cutShort(double seconds) {
        return new Outcome(Status.CUT_SHORT, seconds, "");
    }

    public static Outcome crashed(double seconds, String detail) {
        return new Outcome(Status.CRASHED, seconds, detail);
    }

    public static Outcome wrongOutput(double seconds, String detail) {
        return new Outcome(Status.WRONG_OUTPUT, seconds, detail);
    }

    public boolean isFinished() {
        return status == Status.FINISHED;
    }

    /** Infinite unless the run finished. */
    public double cost() {
        return isFinished() ? seconds : Double.POSITIVE_INFINITY;
    }
}
