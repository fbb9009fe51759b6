package io.jmpi.tune.search.broadcast;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Numbered rules: which are broken now, and a weight for each that grows while it stays broken. */
final class Rules {
    private static final int LEAST_WEIGHT = 8;
    private static final int MOST_WEIGHT = 1 << 16;

    private final int[] weights;
    /** By rule, one more than its place in {@link #broken}, or 0. */
    private final int[] places;

    private int[] broken = new int[16];
    private int brokenCount;

    Rules(int count) {
        weights = new int[count];
        places = new int[count];
        Arrays.fill(weights, LEAST_WEIGHT);
    }

    int count() {
        return weights.length;
    }

    int brokenCount() {
        return brokenCount;
    }

    int anyBroken(SplittableRandom random) {
        return broken[random.nextInt(brokenCount)];
    }

    void setBroken(int rule, boolean isBroken) {
        if (isBroken && places[rule] == 0) {
            if (brokenCount == broken.length) {
                broken = Arrays.copyOf(broken, 2 * brokenCount);
            }
            broken[brokenCount++] = rule;
            places[rule] = brokenCount;
        } else if (!isBroken && places[rule] != 0) {
            int last = broken[--brokenCount];
            broken[places[rule] - 1] = last;
            places[last] = places[rule];
            places[rule] = 0;
        }
    }

    int weight(int rule) {
        return weights[rule];
    }

    void stress(int rule) {
        weights[rule] = Math.min(MOST_WEIGHT, weights[rule] + 1);
    }

    /** Forgets a quarter of what has been learnt, which was about other placements. */
    void relax() {
        for (int rule = 0; rule < weights.length; rule++) {
            weights[rule] -= (weights[rule] - LEAST_WEIGHT + 3) / 4;
        }
    }
}
