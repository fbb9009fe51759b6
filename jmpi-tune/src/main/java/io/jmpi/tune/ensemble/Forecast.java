package io.jmpi.tune.ensemble;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A Gaussian process over the results, by which a technique picks among its candidates. Trials are dear, and without
 * it many would go to values that have already done badly in other company.
 */
final class Forecast {
    /** Fitting is cubic, so a longer table gives its best rows, half of this many, and a sample of the rest. */
    private static final int MOST_ROWS = 120;

    private static final double NOISE = 0.02;

    /** The deviations by which a candidate is hoped to beat its mean. */
    private static final double OPTIMISM = 1;

    private final Space space;
    private final List<Table.Row> rows;

    /** The lower Cholesky factor of the rows' covariances. */
    private final double[][] factor;

    private final double[] whitenedScores;

    /** @param ranked the results, best first, of which the first has finished */
    Forecast(Space space, List<Table.Row> ranked) {
        this.space = space;
        rows = sample(ranked);
        factor = new double[rows.size()][];
        for (int i = 0; i < factor.length; i++) {
            double[] row = new double[i + 1];
            for (int j = 0; j < i; j++)
                row[j] = likeness(rows.get(i).point(), rows.get(j).point());
            solve(row, i);
            row[i] = Math.sqrt(Math.max(NOISE, 1 + NOISE - dot(row, row, i)));
            factor[i] = row;
        }
        whitenedScores = scores(rows);
        solve(whitenedScores, rows.size());
    }

    /** The score that the point may be hoped to reach; lower is better. */
    double hope(Point point) {
        double[] weights =
                rows.stream().mapToDouble(row -> likeness(point, row.point())).toArray();
        solve(weights, weights.length);
        double variance = Math.max(0, 1 - dot(weights, weights, weights.length));
        return dot(weights, whitenedScores, weights.length) - OPTIMISM * Math.sqrt(variance);
    }

    private static List<Table.Row> sample(List<Table.Row> ranked) {
        if (ranked.size() <= MOST_ROWS) return List.copyOf(ranked);
        int half = MOST_ROWS / 2;
        return IntStream.range(0, MOST_ROWS)
                .mapToObj(i -> ranked.get(i < half ? i : half + (i - half) * (ranked.size() - half) / half))
                .toList();
    }

    /** Costs on a scale that damps outliers, with mean 0 and deviation 1. No row scores below a better one. */
    private static double[] scores(List<Table.Row> rows) {
        double[] finished = rows.stream()
                .filter(row -> row.outcome().status() == Score.Status.FINISHED)
                .mapToDouble(row -> row.outcome().cost())
                .toArray();
        double scale = finished[finished.length / 2] - finished[0];
        if (scale == 0) scale = finished[finished.length - 1] - finished[0];
        double[] scores = new double[rows.size()];
        for (int i = 1; i < scores.length; i++) {
            if (i >= finished.length) {
                scores[i] = scores[finished.length - 1] + 0.5;
            } else if (scale > 0) {
                scores[i] = StrictMath.log1p((finished[i] - finished[0]) / scale);
            }
        }
        double mean = Arrays.stream(scores).average().orElse(0);
        for (int i = 0; i < scores.length; i++) scores[i] -= mean;
        double deviation = Math.sqrt(dot(scores, scores, scores.length) / scores.length);
        for (int i = 0; deviation > 0 && i < scores.length; i++) scores[i] /= deviation;
        return scores;
    }

    private double likeness(Point one, Point other) {
        double sum = 0;
        for (int i = 0; i < space.dimensions(); i++) sum += distance(space.parameter(i), one.gene(i), other.gene(i));
        return StrictMath.exp(-2 * sum / space.dimensions());
    }

    private static double distance(Parameter parameter, int[] one, int[] other) {
        if (parameter.kind() == Parameter.Kind.ORDERED) return Math.abs(one[0] - other[0]) / (double) parameter.size();
        int differing = 0;
        for (int i = 0; i < one.length; i++) {
            if (one[i] != other[i]) differing++;
        }
        return differing / (double) one.length;
    }

    /** Divides the first {@code count} values by the factor, in place. */
    private void solve(double[] values, int count) {
        for (int i = 0; i < count; i++) values[i] = (values[i] - dot(factor[i], values, i)) / factor[i][i];
    }

    private static double dot(double[] one, double[] other, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) sum += one[i] * other[i];
        return sum;
    }
}
