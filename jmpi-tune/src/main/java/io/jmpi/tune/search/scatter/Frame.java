package io.jmpi.tune.search.scatter;

import io.jmpi.tune.search.symmetry.Group;
import io.jmpi.tune.search.symmetry.Permutation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntBiFunction;

/**
 * The shape of a step that a subgroup maps onto itself. The rest of the group maps it onto other steps, one for each
 * coset, so only this one is searched. Channels or ports that the subgroup exchanges are used alike and share a cell.
 * Immutable.
 */
final class Frame {
    final Group subgroup;

    /** A message enters the step as its image under one of these. */
    final Permutation[] cosets;

    final int[] channelCells;
    final int[] senderCells;
    final int[] receiverCells;
    final int[] capacities;

    Frame(Orbits orbits, Group subgroup) {
        this.subgroup = subgroup;
        cosets = orbits.group.cosets(subgroup).toArray(Permutation[]::new);
        List<Integer> cells = new ArrayList<>();
        int cpus = orbits.problem.topology().cpus();
        channelCells = fold(orbits.network.channels, orbits::channelImage, _ -> 1, cells);
        senderCells = fold(cpus, orbits::image, orbits.problem::ports, cells);
        receiverCells = fold(cpus, orbits::image, orbits.problem::ports, cells);
        capacities = cells.stream().mapToInt(Integer::intValue).toArray();
    }

    /** How many steps of the schedule one frame makes. */
    int steps() {
        return cosets.length;
    }

    private int[] fold(
            int count, ToIntBiFunction<Permutation, Integer> image, IntUnaryOperator capacity, List<Integer> cells) {
        int[] cellOf = new int[count];
        Arrays.fill(cellOf, -1);
        for (int resource = 0; resource < count; resource++) {
            if (cellOf[resource] < 0) {
                // Each element that leaves the resource in place puts another copy of its user on it.
                int copies = 0;
                for (Permutation element : subgroup.elements()) {
                    int other = image.applyAsInt(element, resource);
                    cellOf[other] = cells.size();
                    copies += other == resource ? 1 : 0;
                }
                cells.add(capacity.applyAsInt(resource) / copies);
            }
        }
        return cellOf;
    }
}
