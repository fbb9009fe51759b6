package io.jmpi.tune.sweep;

import java.util.Locale;

/**
 * How a point's default compares with the best algorithm there: its time is between {@code least} and {@code most} times the
 * best. The latter is infinite if the default was too dear to simulate.
 */
record Verdict(Point point, String algorithm, String favourite, double least, double most, boolean estimated) {
    static final double ALLOWED = 1.2;

    static Verdict of(Point point, Notebook notebook) {
        return of(point, point.defaultAlgorithm(), notebook);
    }

    static Verdict of(Point point, String algorithm, Notebook notebook) {
        Contest contest = new Contest(point, notebook);
        Contender chosen = contest.finish(algorithm);
        contest.examineBelow(chosen.isExact() ? chosen.seconds() / ALLOWED : 0);
        return new Verdict(
                point,
                algorithm,
                contest.favourite().algorithm,
                Math.max(1, chosen.seconds() / contest.bestSeconds()),
                chosen.isExact() ? chosen.seconds() / contest.leastSeconds() : Double.POSITIVE_INFINITY,
                contest.restsOnEstimates());
    }

    boolean isWithin() {
        return most <= ALLOWED;
    }

    boolean isBehind() {
        return least > ALLOWED;
    }

    @Override
    public String toString() {
        return isBehind()
                ? String.format(Locale.ROOT, "%s: %s takes %.2f times the best", point, algorithm, least)
                : point + ": " + algorithm
                        + (Double.isFinite(most) ? " was simulated, but not " + favourite : " was not simulated");
    }
}
