package io.jmpi.tune.ensemble;

/** How a trial ended. Lower costs are better, and only a finished trial can be the best. */
public record Outcome(Status status, double cost) {
    /** From better to worse. */
    public enum Status {
        FINISHED,
        CUT_SHORT,
        FAILED
    }

    public Outcome {
        if (status != Status.FAILED && !Double.isFinite(cost)) {
            throw new IllegalArgumentException("a trial's cost must be a finite number, not " + cost);
        }
    }

    public static Outcome finished(double cost) {
        return new Outcome(Status.FINISHED, cost);
    }

    public static Outcome cutShort(double costSoFar) {
        return new Outcome(Status.CUT_SHORT, costSoFar);
    }

    public static Outcome failed() {
        return new Outcome(Status.FAILED, Double.POSITIVE_INFINITY);
    }
}
