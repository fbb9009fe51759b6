package io.jmpi.tests.collectives;

import io.jmpi.Blocks;
import io.jmpi.tests.collectives.Trial.Use;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where one rank keeps uneven blocks: packed, or shuffled with gaps between them. */
final class Spread {
    static final int GAP = Ints.BLANK.applyAsInt(0);

    final int length;
    private final int[] counts;
    private final int[] offsets;
    private final int[] ownerOfElement;

    Spread(Trial trial, IntUnaryOperator count) {
        counts = IntStream.range(0, trial.size).map(count).toArray();
        offsets = new int[trial.size];
        boolean packed = trial.ownRandom.nextInt(3) == 0;
        List<Integer> order = IntStream.range(0, trial.size).boxed().collect(Collectors.toList());
        if (!packed) {
            Collections.shuffle(order, trial.ownRandom);
        }
        int end = 0;
        for (int owner : order) {
            offsets[owner] = end + (packed ? 0 : trial.ownRandom.nextInt(3));
            end = offsets[owner] + counts[owner];
        }
        length = end;
        ownerOfElement = new int[length];
        Arrays.fill(ownerOfElement, -1);
        for (int owner : order) {
            Arrays.fill(ownerOfElement, offsets[owner], offsets[owner] + counts[owner], owner);
        }
    }

    Blocks<int[]> blocks(Use use) {
        return use.buf().blocks(counts, offsets);
    }

    /** The whole buffer, from a function of a block's owner and an index in the block. */
    IntUnaryOperator contents(IntBinaryOperator element) {
        return i -> ownerOfElement[i] < 0 ? GAP : element.applyAsInt(ownerOfElement[i], i - offsets[ownerOfElement[i]]);
    }
}
