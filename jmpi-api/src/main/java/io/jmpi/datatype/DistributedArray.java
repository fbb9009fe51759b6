package io.jmpi.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.TypeContents;
import java.util.Collections;
import java.util.List;

/** The part of an array that falls to one rank of a grid. Every distribution deals out blocks in turn; some have just one round. */
final class DistributedArray {
    private DistributedArray() {}

    static Typemap typemapOf(TypeContents.Darray array) {
        int[] place = placeInGrid(array.grid(), array.rank());
        ElementType<?> element = (ElementType<?>) array.element();
        Typemap part = element.typemap();
        long stride = element.extent();
        for (int i = 0; i < place.length; i++) {
            int d = array.order() == Datatype.Order.COLUMN_MAJOR ? i : place.length - 1 - i;
            long size = Constructors.counted("size", array.sizes().get(d));
            int ranks = array.grid().get(d);
            long block = blockLength(array.distributions().get(d), size, ranks, d);
            long first = multiplyExact(block, place[d]);
            long round = multiplyExact(block, ranks);
            long wholeBlocks = size - first < block ? 0 : (size - first - block) / round + 1;
            long restStart = addExact(first, multiplyExact(wholeBlocks, round));
            Typemap whole = part.repeated(block, stride).repeated(wholeBlocks, multiplyExact(round, stride));
            Typemap rest = part.repeated(Math.max(0, size - restStart), stride);
            part = Typemap.join(
                    List.of(
                            whole.movedBy(multiplyExact(first, stride)),
                            rest.movedBy(multiplyExact(restStart, stride))),
                    element.basic());
            stride = multiplyExact(stride, size);
        }
        return part.resized(0, stride);
    }

    /** The last coordinate varies fastest, whatever the array's order. */
    private static int[] placeInGrid(List<Integer> grid, int rank) {
        if (grid.isEmpty() || Collections.min(grid) < 1) {
            throw new MpiException(
                    ErrorClass.DIMS, "a grid needs at least one dimension, and a rank in each, not " + grid);
        }
        int[] place = new int[grid.size()];
        int rest = rank;
        for (int d = place.length - 1; d >= 0; d--) {
            place[d] = rest % grid.get(d);
            rest /= grid.get(d);
        }
        if (rank < 0 || rest > 0) {
            throw new MpiException(ErrorClass.RANK, "rank " + rank + " is not in the grid " + grid);
        }
        return place;
    }

    private static long blockLength(Datatype.Distribution distribution, long size, int ranks, int dimension) {
        long forOneRound = Math.ceilDiv(size, ranks);
        long length = distribution.blockLength() == 0 ? forOneRound : distribution.blockLength();
        if (!distribution.cyclic() && length < forOneRound) {
            throw new MpiException(
                    ErrorClass.ARG,
                    ranks + " blocks of " + length + " do not cover size " + size + " in dimension " + dimension);
        }
        return Math.max(1, Math.min(length, size));
    }
}
