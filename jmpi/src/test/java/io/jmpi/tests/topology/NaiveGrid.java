package io.jmpi.tests.topology;

import io.jmpi.Comm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A reference grid that lists all its points and searches them, with no arithmetic on ranks. */
final class NaiveGrid {
    private static final int[][] SHAPES = {{}, {1}, {2}, {5}, {1, 1}, {2, 2}, {1, 3}, {3, 2}, {2, 1, 3}};

    final int[] dims;
    final boolean[] periodic;
    final List<int[]> points = new ArrayList<>();

    private NaiveGrid(int[] dims, boolean[] periodic) {
        this.dims = dims;
        this.periodic = periodic;
        list(new int[dims.length], 0);
    }

    /** Grids of up to 6 ranks, with every choice of periodic dimensions. */
    static List<NaiveGrid> all() {
        return Arrays.stream(SHAPES)
                .flatMap(dims -> choices(dims.length).stream().map(periodic -> new NaiveGrid(dims, periodic)))
                .toList();
    }

    static List<boolean[]> choices(int length) {
        List<boolean[]> all = new ArrayList<>();
        for (int bits = 0; bits < 1 << length; bits++) {
            boolean[] flags = new boolean[length];
            for (int i = 0; i < length; i++) {
                flags[i] = (bits >> i & 1) != 0;
            }
            all.add(flags);
        }
        return all;
    }

    private void list(int[] point, int dimension) {
        if (dimension == dims.length) {
            points.add(point.clone());
            return;
        }
        for (point[dimension] = 0; point[dimension] < dims[dimension]; point[dimension]++) {
            list(point, dimension + 1);
        }
    }

    int moved(int rank, int dimension, long places) {
        int[] point = points.get(rank).clone();
        long place = point[dimension] + places;
        int length = dims[dimension];
        point[dimension] = periodic[dimension] ? (int) ((place % length + length) % length) : Math.clamp(place, -1, 99);
        return IntStream.range(0, points.size())
                .filter(other -> Arrays.equals(point, points.get(other)))
                .findFirst()
                .orElse(Comm.PROC_NULL);
    }

    @Override
    public String toString() {
        return Arrays.toString(dims) + " periodic " + Arrays.toString(periodic);
    }
}
