package io.jmpi.tune.ensemble;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;

/** Changes one or two parameters of the best point, and prefers those that the fewest trials have changed. */
final class Nearby implements Technique {
    private final Space space;
    private final GreedyMutation mutation;

    Nearby(Space space) {
        this.space = space;
        mutation = new GreedyMutation(space, false);
    }

    @Override
    public String name() {
        return "nearby";
    }

    @Override
    public int[][] propose(List<Table.Row> ranked, RandomGenerator random) {
        Point best = ranked.getFirst().point();
        List<Integer> free = new ArrayList<>();
        for (int i = 0; i < space.dimensions(); i++) {
            if (best.active(i) && space.parameter(i).size() > 1) free.add(i);
        }
        Collections.shuffle(free, random); // breaks ties
        free.sort(Comparator.comparingLong(i -> ranked.stream()
                .filter(row -> !Arrays.equals(row.point().gene(i), best.gene(i)))
                .count()));
        int[][] genes = best.genes();
        for (int i : free.subList(0, Math.min(free.size(), 1 + random.nextInt(2)))) {
            genes[i] = mutation.mutated(space.parameter(i), genes[i], random);
        }
        return genes;
    }
}
