package mpi;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The blocks of collectives, from arrays that may have more entries than there are ranks. */
final class Layouts {
    private Layouts() {}

    /** One block for each rank, of its own type and at a displacement in bytes. */
    static List<Buf<Object>> typed(@Nullable Object buffer, int[] counts, int[] displs, Datatype[] types, int ranks) {
        requireEntries(Math.min(counts.length, Math.min(displs.length, types.length)), ranks);
        List<Buf<Object>> blocks = new ArrayList<>(ranks);
        for (int i = 0; i < ranks; i++) {
            blocks.add(counts[i] == 0 ? MPI.BYTE.view(null, 0) : types[i].viewAtByte(buffer, displs[i], counts[i]));
        }
        return blocks;
    }

    /** The operands of a reduce-scatter, which follow each other. They are a copy if the result will overwrite them. */
    static Blocks<Object> shares(@Nullable Object buffer, int[] counts, Datatype type, int ranks, boolean overwritten) {
        requireEntries(counts.length, ranks);
        long total = 0;
        for (int i = 0; i < ranks; i++) {
            total += count(counts[i]);
        }
        Buf<Object> all = type.operand(buffer, count(total));
        return (overwritten ? Snapshots.of(all) : all).blocks(Arrays.copyOf(counts, ranks));
    }

    static int count(long elements) {
        if (elements < 0 || elements > Integer.MAX_VALUE) {
            throw new MpiException(ErrorClass.COUNT, "no buffer can hold " + elements + " elements");
        }
        return (int) elements;
    }

    private static void requireEntries(int entries, int ranks) {
        if (entries < ranks) {
            throw new MpiException(ErrorClass.COUNT, "an array has " + entries + " entries for " + ranks + " ranks");
        }
    }
}
