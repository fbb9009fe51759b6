package io.jmpi.tune.ensemble;

import java.util.Optional;
import java.util.Set;

/**
 * Finds an untried point next to a tried one. Steps of one value and single swaps connect the whole space, so if there
 * is none the space is exhausted, however conditions and canonical forms have shrunk it.
 */
final class Frontier {
    private Frontier() {}

    static Optional<Point> next(Space space, Set<Point> taken) {
        for (Point point : taken) {
            for (int i = 0; i < space.dimensions(); i++) {
                if (!point.active(i)) continue;
                Optional<Point> found = along(space, point, i, taken);
                if (found.isPresent()) return found;
            }
        }
        return Optional.empty();
    }

    private static Optional<Point> along(Space space, Point point, int axis, Set<Point> taken) {
        int size = space.parameter(axis).size();
        int[] gene = point.gene(axis);
        int[][] genes = point.genes();
        if (space.parameter(axis).kind() != Parameter.Kind.PERMUTATION) {
            genes[axis] = new int[] {(gene[0] + 1) % size};
            return Optional.of(space.point(genes)).filter(next -> !taken.contains(next));
        }
        for (int first = 0; first < size; first++) {
            for (int second = first + 1; second < size; second++) {
                genes[axis] = Orders.swapped(gene, first, second);
                Point next = space.point(genes);
                if (!taken.contains(next)) return Optional.of(next);
            }
        }
        return Optional.empty();
    }
}
