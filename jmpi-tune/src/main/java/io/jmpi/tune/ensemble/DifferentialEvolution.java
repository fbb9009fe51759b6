package io.jmpi.tune.ensemble;

import java.util.List;
import java.util.random.RandomGenerator;

/** Adds the difference of two good points to a third, and crosses the sum with one of the best. */
final class DifferentialEvolution implements Technique {
    private static final int POPULATION = 30;
    private static final int ELITE = 3;
    private static final double CROSSOVER = 0.4;

    private final Space space;

    DifferentialEvolution(Space space) {
        this.space = space;
    }

    @Override
    public String name() {
        return "differential-evolution";
    }

    @Override
    public int[][] propose(List<Table.Row> ranked, RandomGenerator random) {
        int[][] genes = pick(ranked, ELITE, random).genes();
        Point base = pick(ranked, POPULATION, random);
        Point plus = pick(ranked, POPULATION, random);
        Point minus = pick(ranked, POPULATION, random);
        double weight = random.nextDouble(0.5, 1);
        int forced = random.nextInt(genes.length);
        for (int i = 0; i < genes.length; i++) {
            if (i != forced && random.nextDouble() >= CROSSOVER) continue;
            int size = space.parameter(i).size();
            int difference = plus.gene(i)[0] - minus.gene(i)[0];
            genes[i] = switch (space.parameter(i).kind()) {
                case ORDERED -> new int[] {Math.clamp(Math.round(base.gene(i)[0] + weight * difference), 0, size - 1)};
                // Choices have no distance: where the two differ, any value may follow.
                case CHOICE -> difference == 0 ? base.gene(i) : new int[] {random.nextInt(size)};
                case PERMUTATION -> base.gene(i);
            };
        }
        return genes;
    }

    private static Point pick(List<Table.Row> ranked, int best, RandomGenerator random) {
        return ranked.get(random.nextInt(Math.min(best, ranked.size()))).point();
    }
}
