package io.jmpi.tune.search.scatter;

import java.util.SplittableRandom;

/**
 * How a candidate is repaired. No setting suits every network, so these are inherited and mutate.
 *
 * @param mostExtraHops the longest detour
 * @param extraHopPrice what a hop of a detour costs, in the unit of the cells' weights
 * @param penalty what a new conflict adds to its cell's weight
 * @param memory the weights fade after this many moves for every 16 cells
 */
record Habits(int mostExtraHops, int extraHopPrice, int penalty, int memory) {
    static Habits random(SplittableRandom random) {
        return new Habits(
                oneOf(random, 0, 1, 2, 4), oneOf(random, 2, 8, 16), oneOf(random, 2, 4, 16), oneOf(random, 1, 4, 16));
    }

    /** Each habit is this one's or, one time in four, the other's. */
    Habits mixedWith(Habits other, SplittableRandom random) {
        return new Habits(
                (random.nextInt(4) == 0 ? other : this).mostExtraHops,
                (random.nextInt(4) == 0 ? other : this).extraHopPrice,
                (random.nextInt(4) == 0 ? other : this).penalty,
                (random.nextInt(4) == 0 ? other : this).memory);
    }

    private static int oneOf(SplittableRandom random, int... values) {
        return values[random.nextInt(values.length)];
    }
}
