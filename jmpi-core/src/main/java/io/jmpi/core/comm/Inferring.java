package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.Pending;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.operation.PendingValue;
import io.jmpi.core.operation.Sequence;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BlocksView;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Views;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The collectives that return a new array: one collective moves the counts, in bytes, and a second the data. */
final class Inferring {
    private final Context context;
    private final Arguments check;
    private final Collectives collectives;
    private final UnevenCollectives uneven;
    private final boolean blocking;

    Inferring(Context context, Arguments check, Collectives collectives, boolean blocking) {
        this.context = context;
        this.check = check;
        this.collectives = collectives;
        uneven = collectives.uneven;
        this.blocking = blocking;
    }

    <A> Call<A, Gathered<A>> gathered(Buf<A> block, int root) {
        BufView<A> own = readable("gathered", block);
        long[] counts = new long[context.size()];
        Execution first = collectives.gather(Mode.PRELUDE, countOf(own), Buf.of(counts), root);
        return new Call<>(
                "gathered",
                first,
                own.type(),
                counts,
                all -> uneven.gather(Mode.SEQUEL, own, all.blocks, root),
                all -> all);
    }

    <A> Call<A, Gathered<A>> allgathered(Buf<A> block) {
        BufView<A> own = readable("allgathered", block);
        long[] counts = new long[context.size()];
        Execution first = collectives.allgather(Mode.PRELUDE, countOf(own), Buf.of(counts));
        return new Call<>(
                "allgathered",
                first,
                own.type(),
                counts,
                all -> uneven.allgather(Mode.SEQUEL, own, all.blocks, false),
                all -> all);
    }

    <A> Call<A, Gathered<A>> exchanged(Blocks<A> outgoing) {
        BlocksView<A> blocks = readable("exchanged", outgoing);
        long[] counts = new long[context.size()];
        Execution first = collectives.alltoall(Mode.PRELUDE, Buf.of(blocks.byteCounts()), Buf.of(counts), false);
        return new Call<>(
                "exchanged",
                first,
                blocks.all().type(),
                counts,
                all -> uneven.alltoall(Mode.SEQUEL, blocks, all.blocks, false),
                all -> all);
    }

    <A> Call<A, A> scattered(@Nullable Blocks<A> all, Datatype<A> type, int root) {
        BlocksView<A> blocks = context.rank() == root ? readable("scattered", all) : null;
        long[] count = new long[1];
        Buf<long[]> counts = blocks == null ? null : Buf.of(blocks.byteCounts());
        Execution first = collectives.scatter(Mode.PRELUDE, counts, Buf.of(count), root);
        return new Call<>(
                "scattered",
                first,
                (ElementType<A>) type,
                count,
                own -> uneven.scatter(Mode.SEQUEL, blocks, own.blocks.all(), root),
                NewArray::array);
    }

    <A> Call<A, A> broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root) {
        BufView<A> given = context.rank() == root ? readable("broadcasted", data) : null;
        // The sequel reads it under the engine's lock, where an arena that has closed meanwhile could not be reported.
        BufView<A> source = given == null || given.base().getClass().isArray() ? given : Staging.copyOf(given);
        long[] count = {source == null ? 0 : source.bytes()};
        Execution first = collectives.bcast(Mode.PRELUDE, Buf.of(count), root);
        return new Call<>(
                "broadcasted",
                first,
                (ElementType<A>) type,
                count,
                copy -> {
                    if (source != null) {
                        Staging.copy(source, copy.blocks.all());
                    }
                    return collectives.bcast(Mode.SEQUEL, copy.blocks.all(), root);
                },
                NewArray::array);
    }

    private <A> BufView<A> readable(String operation, @Nullable Buf<A> data) {
        BufView<A> view = check.view(operation, data);
        return blocking && check.isConfined(operation, view.base(), false)
                ? Staging.copyOf(view)
                : check.sharedView(operation, view, false);
    }

    private <A> BlocksView<A> readable(String operation, @Nullable Blocks<A> data) {
        BlocksView<A> view = check.blocks(operation, data);
        return readable(operation, view.all())
                .blocks(inElements(view.byteCounts(), view), inElements(view.byteOffsets(), view));
    }

    private static Buf<long[]> countOf(BufView<?> view) {
        return Buf.of(new long[] {view.bytes()});
    }

    private static long[] inElements(long[] bytes, BlocksView<?> of) {
        long[] elements = new long[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            elements[i] = of.all().type().countIn(bytes[i]);
        }
        return elements;
    }

    /** A prepared call, whose first collective fills in the counts. */
    final class Call<A, T> {
        private final String name;
        private final Sequence sequence;
        private final Function<NewArray<A>, T> result;

        /** Published by the sequence's completion. */
        private @Nullable NewArray<A> target;

        private Call(
                String name,
                Execution first,
                ElementType<A> type,
                long[] counts,
                Function<NewArray<A>, Execution> second,
                Function<NewArray<A>, T> result) {
            this.name = name;
            this.result = result;

            sequence = new Sequence(name, first, () -> {
                target = new NewArray<>(type, counts);
                return second.apply(target);
            });
        }

        T run() {
            var _ = collectives.dispatcher.exclusively(name, _ -> context.run(sequence));
            return value();
        }

        Pending<T> start() {
            return new PendingValue<>(context.handOut(sequence), this::value);
        }

        private T value() {
            return result.apply(Objects.requireNonNull(target));
        }
    }

    private static final class NewArray<A> implements Gathered<A> {
        final BlocksView<A> blocks;
        private final A array;

        NewArray(ElementType<A> type, long[] byteCounts) {
            ElementType<A> unit = type.unit();
            long[] counts = new long[byteCounts.length];
            int total = 0;
            for (int rank = 0; rank < counts.length; rank++) {
                counts[rank] = unit.countIn(byteCounts[rank]);
                total = Math.addExact(total, Math.toIntExact(counts[rank]));
            }
            Views.Allocation<A> memory = Views.allocate(unit, total);
            array = memory.array();
            blocks = memory.view().blocks(counts);
        }

        @Override
        public A array() {
            return array;
        }

        @Override
        public int offset(int rank) {
            return (int) blocks.all().type().countIn(blocks.byteOffsets()[rank]);
        }

        @Override
        public int count(int rank) {
            return (int) blocks.block(rank).count();
        }
    }
}
