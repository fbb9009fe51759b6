package io.jmpi.patterns;

import io.jmpi.Buf;
import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Gathered;
import io.jmpi.MpiException;
import io.jmpi.codec.ListCodec;
import io.jmpi.spi.BufView;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Sends each element to its owner: sorts them by owner, keeping their order, and exchanges the blocks. */
public final class Redistribution {
    private static final int BLOCK_BYTES = 16 << 10;

    private Redistribution() {}

    public static <A> Gathered<A> ofElements(Comm comm, Buf<A> elements, IntUnaryOperator ownerOfIndex) {
        if (elements.count() > Integer.MAX_VALUE - 8) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "redistributed takes fewer than 2^31 elements from a rank, not " + elements.count());
        }
        int[] counts = new int[comm.size()];
        int[] places = places(comm, (int) elements.count(), ownerOfIndex, counts);
        BufView<A> view = (BufView<A>) elements;
        long size = view.type().size();
        MemorySegment sorted = allocate(view.bytes());
        int perBlock = Math.clamp(BLOCK_BYTES / Math.max(1, size), 1, Math.max(1, places.length));
        MemorySegment block = allocate(perBlock * size);
        for (int first = 0, length; first < places.length; first += length) {
            length = Math.min(perBlock, places.length - first);
            view.slice(first, length).pack(Buf.of(block, Datatype.BYTE));
            for (int i = 0; i < length; i++) {
                MemorySegment.copy(block, i * size, sorted, places[first + i] * size, size);
            }
        }
        return comm.exchanged(new BufView<>(sorted, 0, view.bytes(), view.type()).blocks(counts));
    }

    public static <R extends Record> R[] ofRecords(Comm comm, R[] records, ToIntFunction<? super R> owner) {
        int[] counts = new int[comm.size()];
        int[] places = places(comm, records.length, index -> owner.applyAsInt(records[index]), counts);
        R[] sorted = records.clone();
        for (int i = 0; i < records.length; i++) {
            sorted[places[i]] = records[i];
        }
        return comm.exchanged(Buf.of(sorted).blocks(counts)).array();
    }

    public static <T extends @Nullable Object> List<T> ofObjects(
            Comm comm, Collection<? extends T> values, ToIntFunction<? super T> owner, Codec<T> codec) {
        List<List<T>> outgoing = new ArrayList<>();
        for (int rank = 0; rank < comm.size(); rank++) {
            outgoing.add(new ArrayList<>());
        }
        int index = 0;
        for (T value : values) {
            outgoing.get(checked(comm, owner.applyAsInt(value), index++)).add(value);
        }
        List<T> mine = new ArrayList<>();
        comm.<List<T>>alltoallObjects(outgoing, ListCodec.<T>of(codec)).forEach(mine::addAll);
        return mine;
    }

    /** Where each element lies once they are sorted. It fills in the counts of the owners. */
    private static int[] places(Comm comm, int length, IntUnaryOperator ownerOfIndex, int[] counts) {
        int[] places = new int[length];
        for (int i = 0; i < length; i++) {
            places[i] = checked(comm, ownerOfIndex.applyAsInt(i), i);
            counts[places[i]]++;
        }
        int[] next = new int[counts.length];
        for (int rank = 1; rank < next.length; rank++) {
            next[rank] = next[rank - 1] + counts[rank - 1];
        }
        for (int i = 0; i < length; i++) {
            places[i] = next[places[i]]++;
        }
        return places;
    }

    private static int checked(Comm comm, int owner, int index) {
        if (owner < 0 || owner >= comm.size()) {
            throw new MpiException(
                    ErrorClass.RANK,
                    "redistributed",
                    comm.rank(),
                    -1,
                    "the owner of element " + index + " is " + owner + ", but the ranks run from 0 to "
                            + (comm.size() - 1),
                    null);
        }
        return owner;
    }

    /** On the heap where that can hold it, since native memory would wait for a collection that nothing causes. */
    private static MemorySegment allocate(long bytes) {
        long words = Math.ceilDiv(bytes, Long.BYTES);
        return words <= Integer.MAX_VALUE - 8
                ? MemorySegment.ofArray(new long[(int) words])
                : Arena.ofAuto().allocate(bytes);
    }
}
