package io.jmpi.spi;

import io.jmpi.Blocks;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Blocks}. Nobody changes the arrays that it hands out. */
public final class BlocksView<A> implements Blocks<A> {
    private final BufView<A> all;
    private final long[] byteOffsets;
    private final long[] byteCounts;

    /** Without offsets, the blocks follow each other from the start. */
    BlocksView(BufView<A> all, long[] counts, long @Nullable [] offsets) {
        if (offsets != null && offsets.length != counts.length) {
            throw new MpiException(
                    ErrorClass.COUNT, "there are " + counts.length + " counts but " + offsets.length + " offsets");
        }
        this.all = all;
        byteOffsets = new long[counts.length];
        byteCounts = new long[counts.length];
        long end = 0;
        for (int rank = 0; rank < counts.length; rank++) {
            long offset = offsets == null ? end : offsets[rank];
            BufView<A> block = all.slice(offset, counts[rank]);
            byteOffsets[rank] = block.offset() - all.offset();
            byteCounts[rank] = block.bytes();
            end = offset + counts[rank];
        }
    }

    public BufView<A> all() {
        return all;
    }

    public long[] byteOffsets() {
        return byteOffsets;
    }

    public long[] byteCounts() {
        return byteCounts;
    }

    @Override
    public BufView<A> block(int rank) {
        if (rank < 0 || rank >= byteCounts.length) {
            throw new MpiException(ErrorClass.RANK, "there is no block " + rank + " among " + byteCounts.length);
        }
        return new BufView<>(all.base(), all.offset() + byteOffsets[rank], byteCounts[rank], all.type());
    }
}
