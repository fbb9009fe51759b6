package io.jmpi.tune.ensemble;

import java.util.List;
import java.util.random.RandomGenerator;

/** Changes one parameter of the best point, and now and then others with it. */
final class GreedyMutation implements Technique {
    private static final double RATE = 0.1;
    private static final double DEVIATION = 0.15;

    private final Space space;
    private final boolean normal;

    /** @param normal whether ordered values take a small step; otherwise they are drawn afresh */
    GreedyMutation(Space space, boolean normal) {
        this.space = space;
        this.normal = normal;
    }

    @Override
    public String name() {
        return normal ? "normal-mutation" : "uniform-mutation";
    }

    @Override
    public int[][] propose(List<Table.Row> ranked, RandomGenerator random) {
        int[][] genes = ranked.getFirst().point().genes();
        int forced = random.nextInt(genes.length);
        for (int i = 0; i < genes.length; i++) {
            if (i == forced || random.nextDouble() < RATE) genes[i] = mutated(space.parameter(i), genes[i], random);
        }
        return genes;
    }

    int[] mutated(Parameter parameter, int[] gene, RandomGenerator random) {
        int size = parameter.size();
        if (parameter.kind() == Parameter.Kind.PERMUTATION) {
            return normal ? Orders.swapped(gene, random) : Orders.shuffled(gene, random);
        }
        if (size == 1) return gene;
        if (!normal || parameter.kind() == Parameter.Kind.CHOICE) {
            return new int[] {(gene[0] + 1 + random.nextInt(size - 1)) % size};
        }
        long step = 1 + (long) Math.abs(random.nextGaussian() * DEVIATION * size);
        return new int[] {Math.clamp(gene[0] + (random.nextBoolean() ? step : -step), 0, size - 1)};
    }
}
