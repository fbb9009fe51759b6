package io.jmpi.tune.ensemble;

import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Changes one permutation of the best point by one operator. */
final class Reordering implements Technique {
    /** Crossovers take their second parent from so many of the best points. */
    private static final int MATES = 20;

    enum Operator {
        SWAP,
        INVERSION,
        ORDER_CROSSOVER,
        PARTIALLY_MAPPED_CROSSOVER
    }

    private final Space space;
    private final Operator operator;

    Reordering(Space space, Operator operator) {
        this.space = space;
        this.operator = operator;
    }

    @Override
    public String name() {
        return operator.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    @Override
    public int[][] propose(List<Table.Row> ranked, RandomGenerator random) {
        Point best = ranked.getFirst().point();
        int[] permutations = IntStream.range(0, space.dimensions())
                .filter(i -> best.active(i) && space.parameter(i).kind() == Parameter.Kind.PERMUTATION)
                .toArray();
        int[][] genes = best.genes();
        if (permutations.length == 0) return genes;
        int chosen = permutations[random.nextInt(permutations.length)];
        int[] order = genes[chosen];
        int[] mate = ranked.get(random.nextInt(Math.min(MATES, ranked.size())))
                .point()
                .gene(chosen);
        genes[chosen] = switch (operator) {
            case SWAP -> Orders.swapped(order, random);
            case INVERSION -> Orders.inverted(order, random);
            case ORDER_CROSSOVER -> Orders.orderCrossover(order, mate, random);
            case PARTIALLY_MAPPED_CROSSOVER -> Orders.partiallyMappedCrossover(order, mate, random);
        };
        return genes;
    }
}
