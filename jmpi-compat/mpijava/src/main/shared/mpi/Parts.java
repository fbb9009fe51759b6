package mpi;

import io.jmpi.Blocks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One block of an array for each rank, as the collectives with counts and displacements describe them. */
final class Parts {
    private final @Nullable Object array;
    private final int offset;
    private final int[] counts;
    private final int[] displacements;
    private final Datatype type;

    Parts(int ranks, @Nullable Object array, int offset, int[] counts, int[] displacements, Datatype type) {
        this.array = array;
        this.offset = offset;
        this.counts = Region.first(ranks, counts, "counts");
        this.displacements = Region.first(ranks, displacements, "displacements");
        this.type = type;
    }

    /** Equal blocks that follow each other. */
    static Parts equal(int ranks, @Nullable Object array, int offset, int count, Datatype type) {
        int[] counts = new int[ranks];
        Arrays.fill(counts, count);
        Parts parts = new Parts(ranks, array, offset, counts, new int[ranks], type);
        for (int i = 1; i < ranks; i++) {
            parts.displacements[i] = parts.displacements[i - 1] + counts[i - 1];
        }
        return parts;
    }

    Region part(int rank) {
        return Region.of(
                array,
                offset + (long) displacements[rank] * Datatype.mapOf(type).extent(),
                counts[rank],
                type);
    }

    /** The blocks of primitives, out of a copy if the call also writes to their array. */
    Blocks<Object> blocks(@Nullable Object written) {
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] > 0) {
                low = Math.min(low, displacements[i]);
                high = Math.max(high, (long) displacements[i] + counts[i]);
            }
        }
        if (low > high) {
            low = 0;
            high = 0;
        }
        int[] shifted = new int[counts.length];
        for (int i = 0; i < counts.length; i++) {
            shifted[i] = counts[i] > 0 ? (int) (displacements[i] - low) : 0;
        }
        Region all = Region.of(array, offset + low * Datatype.mapOf(type).extent(), high - low, type);
        return all.apartFrom(written).items().blocks(counts, shifted);
    }

    List<Object[]> objects() {
        List<Object[]> objects = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            objects.add(part(i).objects());
        }
        return objects;
    }

    void store(List<Object[]> objects) {
        for (int i = 0; i < counts.length; i++) {
            part(i).store(objects.get(i));
        }
    }
}
