package io.jmpi.tune.ensemble;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Moves the ordered parameters of the best point by a step of the simplex method. The simplex is the table's best
 * points, so a step that succeeds replaces its worst vertex, and so does any other technique's success.
 */
final class NelderMead implements Technique {
    /** Reflection, expansion, and contraction outside and inside, in units of the way from worst vertex to centroid. */
    private static final double[] STEPS = {1, 2, 0.5, -0.5};

    private final Space space;

    NelderMead(Space space) {
        this.space = space;
    }

    @Override
    public String name() {
        return "nelder-mead";
    }

    @Override
    public int[][] propose(List<Table.Row> ranked, RandomGenerator random) {
        Point best = ranked.getFirst().point();
        int[] axes = IntStream.range(0, space.dimensions())
                .filter(i -> best.active(i) && space.parameter(i).kind() == Parameter.Kind.ORDERED)
                .toArray();
        int[][] genes = best.genes();
        int others = Math.min(axes.length, ranked.size() - 1);
        if (others == 0) return genes;
        Point worst = ranked.get(others).point();
        int move = random.nextInt(STEPS.length + 1);
        for (int axis : axes) {
            double centroid = 0;
            for (Table.Row row : ranked.subList(0, others))
                centroid += row.point().gene(axis)[0] / (double) others;
            int from = worst.gene(axis)[0];
            double shrunk = (best.gene(axis)[0] + from) / 2.0;
            double target = move < STEPS.length ? centroid + STEPS[move] * (centroid - from) : shrunk;
            // Rounding at random keeps the simplex from collapsing on a coarse grid.
            long index = (long) Math.floor(target + random.nextDouble());
            genes[axis] = new int[] {Math.clamp(index, 0, space.parameter(axis).size() - 1)};
        }
        return genes;
    }
}
