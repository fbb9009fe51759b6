package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.Pending;
import io.jmpi.Phase;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.operation.PendingValue;
import io.jmpi.core.operation.Sequence;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BlocksView;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Views;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One collective that returns a new array: a first collective moves the counts, in bytes, and a second the data. */
final class Inferring {
    private final Collectives calls;
    private final String name;
    private final boolean blocking;

    Inferring(CollectiveCalls calls, String name, Mode mode) {
        this.calls = calls.oneGroup(name);
        this.name = name;
        blocking = mode == Mode.BLOCKING;
    }

    <A> Prepared<A> gathered(Buf<A> block, int root) {
        BufView<A> own = readable(block);
        long[] counts = new long[calls.context.size()];
        Execution first = calls.gather(Mode.PRELUDE, countOf(own), Buf.of(counts), root);
        return new Prepared<>(first, own.type(), counts, all -> calls.gatherv(Mode.SEQUEL, own, all, root));
    }

    <A> Prepared<A> allgathered(Buf<A> block) {
        BufView<A> own = readable(block);
        long[] counts = new long[calls.context.size()];
        Execution first = calls.allgather(Mode.PRELUDE, countOf(own), Buf.of(counts));
        return new Prepared<>(first, own.type(), counts, all -> calls.allgatherv(Mode.SEQUEL, own, all));
    }

    <A> Prepared<A> exchanged(Blocks<A> outgoing) {
        BlocksView<A> blocks = readable(outgoing);
        long[] counts = new long[calls.context.size()];
        Execution first = calls.alltoall(Mode.PRELUDE, Buf.of(blocks.byteCounts()), Buf.of(counts));
        return new Prepared<>(first, blocks.all().type(), counts, all -> calls.alltoallv(Mode.SEQUEL, blocks, all));
    }

    <A> Prepared<A> scattered(@Nullable Blocks<A> all, Datatype<A> type, int root) {
        BlocksView<A> blocks = calls.context.rank() == root ? readable(all) : null;
        long[] count = new long[1];
        Buf<long[]> counts = blocks == null ? null : Buf.of(blocks.byteCounts());
        Execution first = calls.scatter(Mode.PRELUDE, counts, Buf.of(count), root);
        return new Prepared<>(first, type, count, own -> calls.scatterv(Mode.SEQUEL, blocks, own.all(), root));
    }

    <A> Prepared<A> broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root) {
        BufView<A> given = calls.context.rank() == root ? readable(data) : null;
        // The sequel reads it under the engine's lock, where an arena that has closed meanwhile could not be reported.
        BufView<A> source = given == null || given.base().getClass().isArray() ? given : Staging.copyOf(given);
        long[] count = {source == null ? 0 : source.bytes()};
        Execution first = calls.bcast(Mode.PRELUDE, Buf.of(count), root);
        return new Prepared<>(first, type, count, copy -> {
            if (source != null) {
                Staging.copy(source, copy.all());
            }
            return calls.bcast(Mode.SEQUEL, copy.all(), root);
        });
    }

    private <A> BufView<A> readable(@Nullable Buf<A> data) {
        return calls.check.reachable(name, calls.check.view(name, data), false, blocking);
    }

    private <A> BlocksView<A> readable(@Nullable Blocks<A> data) {
        BlocksView<A> view = calls.check.blocks(name, data);
        return readable(view.all()).blocks(inElements(view.byteCounts(), view), inElements(view.byteOffsets(), view));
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

    /** A call whose first collective fills in the counts. */
    final class Prepared<A> {
        private final Sequence sequence;

        /** Published by the sequence's completion. */
        private @Nullable NewArray<A> target;

        private Prepared(Execution first, Datatype<A> type, long[] counts, Function<BlocksView<A>, Execution> second) {
            sequence = new Sequence(name, first, () -> {
                target = new NewArray<>((ElementType<A>) type, counts);
                return second.apply(target.blocks);
            });
        }

        Gathered<A> run() {
            try (Phase _ = calls.context.gateway.asOneCall(name)) {
                var _ = calls.dispatcher.exclusively(name, _ -> calls.context.run(sequence));
            }
            return Objects.requireNonNull(target);
        }

        <T> Pending<T> start(Function<Gathered<A>, T> result) {
            try (Phase _ = calls.context.gateway.asOneCall("i".concat(name))) {
                return new PendingValue<>(
                        calls.context.handOut(sequence), () -> result.apply(Objects.requireNonNull(target)));
            }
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

        @Override
        public String toString() {
            return "Gathered[" + Array.getLength(array) + " elements from " + blocks.byteOffsets().length + " ranks]";
        }
    }
}
