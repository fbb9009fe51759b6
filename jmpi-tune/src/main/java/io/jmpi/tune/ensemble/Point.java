package io.jmpi.tune.ensemble;

import java.util.Arrays;

/** A configuration as genes, in the one form that all equivalent ones share: see {@link Space#point(int[][])}. */
final class Point {
    private final int[][] genes;
    private final boolean[] active;

    Point(int[][] genes, boolean[] active) {
        this.genes = genes;
        this.active = active;
    }

    int[] gene(int parameter) {
        return genes[parameter];
    }

    boolean active(int parameter) {
        return active[parameter];
    }

    /** A copy in which genes may be replaced. */
    int[][] genes() {
        return genes.clone();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Point point && Arrays.deepEquals(genes, point.genes);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(genes);
    }
}
