package io.jmpi.tune.ensemble;

/** How a trial ended. Lower costs are better, and only a finished trial can be the best. */
public record Score(Status status, double cost) {
    /** From better to worse. */
    public enum Status {
        FINISHED,
        CUT_SHORT,
        FAILED
    }

    public Score {
        if (status != Status.FAILED && !Double.isFinite(cost)) {
            throw new IllegalArgumentException("a trial's cost must be a finite number, not " + cost);
        }
    }

    public static Score finished(double cost) {
        return new Score(Status.FINISHED, cost);
    }

    public static Score cutShort(double costSoFar) {
        return new Score(Status.CUT_SHORT, costSoFar);
    }

    public static Score failed() {
        return new Score(Status.FAILED, Double.POSITIVE_INFINITY);
    }
}
