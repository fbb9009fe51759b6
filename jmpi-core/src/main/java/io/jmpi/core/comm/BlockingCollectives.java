package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.Op;
import io.jmpi.core.schedule.Collective;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The blocking collectives of a communicator. */
interface BlockingCollectives extends Comm {
    CollectiveCalls calls();

    /** See {@link BoardCollectives#repeat}. */
    boolean repeats(
            Collective collective,
            boolean inPlace,
            @Nullable Op<?> op,
            int root,
            @Nullable Buf<?> data,
            @Nullable Buf<?> result);

    @Override
    default void barrier() {
        if (!repeats(Collective.BARRIER, false, null, 0, Collectives.NONE, Collectives.NONE)) {
            calls().barrier(Mode.BLOCKING);
        }
    }

    @Override
    default void bcast(Buf<?> data, int root) {
        if (!repeats(Collective.BCAST, true, null, root, data, data)) {
            calls().bcast(Mode.BLOCKING, data, root);
        }
    }

    @Override
    default <A> void reduce(Buf<A> data, @Nullable Buf<A> result, Op<? super A> op, int root) {
        if (!repeats(Collective.REDUCE, false, op, root, data, rank() == root ? result : Collectives.NONE)) {
            calls().reduce(Mode.BLOCKING, data, result, op, root);
        }
    }

    @Override
    default <A> void reduce(Buf<A> data, Op<? super A> op, int root) {
        if (!repeats(Collective.REDUCE, rank() == root, op, root, data, rank() == root ? data : Collectives.NONE)) {
            calls().inPlace("reduce").reduceInPlace(Mode.BLOCKING, data, op, root);
        }
    }

    @Override
    default <A> void allreduce(Buf<A> data, Buf<A> result, Op<? super A> op) {
        if (!repeats(Collective.ALLREDUCE, false, op, 0, data, result)) {
            calls().allreduce(Mode.BLOCKING, data, result, op);
        }
    }

    @Override
    default <A> void allreduce(Buf<A> data, Op<? super A> op) {
        if (!repeats(Collective.ALLREDUCE, true, op, 0, data, data)) {
            calls().inPlace("allreduce").allreduceInPlace(Mode.BLOCKING, data, op);
        }
    }

    @Override
    default <A> void gather(Buf<A> block, @Nullable Buf<A> all, int root) {
        if (!repeats(Collective.GATHER, false, null, root, block, rank() == root ? all : Collectives.NONE)) {
            calls().gather(Mode.BLOCKING, block, all, root);
        }
    }

    @Override
    default void gather(Buf<?> data, int root) {
        calls().inPlace("gather").gatherInPlace(Mode.BLOCKING, data, root);
    }

    @Override
    default <A> void scatter(@Nullable Buf<A> all, Buf<A> block, int root) {
        if (!repeats(Collective.SCATTER, false, null, root, rank() == root ? all : Collectives.NONE, block)) {
            calls().scatter(Mode.BLOCKING, all, block, root);
        }
    }

    @Override
    default void scatter(Buf<?> data, int root) {
        calls().inPlace("scatter").scatterInPlace(Mode.BLOCKING, data, root);
    }

    @Override
    default <A> void allgather(Buf<A> block, Buf<A> all) {
        if (!repeats(Collective.ALLGATHER, false, null, 0, block, all)) {
            calls().allgather(Mode.BLOCKING, block, all);
        }
    }

    @Override
    default void allgather(Buf<?> all) {
        calls().inPlace("allgather").allgatherInPlace(Mode.BLOCKING, all);
    }

    @Override
    default <A> void alltoall(Buf<A> outgoing, Buf<A> incoming) {
        if (!repeats(Collective.ALLTOALL, false, null, 0, outgoing, incoming)) {
            calls().alltoall(Mode.BLOCKING, outgoing, incoming);
        }
    }

    @Override
    default void alltoall(Buf<?> data) {
        calls().inPlace("alltoall").alltoallInPlace(Mode.BLOCKING, data);
    }

    @Override
    default <A> void gatherv(Buf<A> block, @Nullable Blocks<A> all, int root) {
        calls().gatherv(Mode.BLOCKING, block, all, root);
    }

    @Override
    default void gatherv(Blocks<?> all, int root) {
        calls().inPlace("gatherv").gathervInPlace(Mode.BLOCKING, all, root);
    }

    @Override
    default <A> void scatterv(@Nullable Blocks<A> all, Buf<A> block, int root) {
        calls().scatterv(Mode.BLOCKING, all, block, root);
    }

    @Override
    default void scatterv(Blocks<?> all, int root) {
        calls().inPlace("scatterv").scattervInPlace(Mode.BLOCKING, all, root);
    }

    @Override
    default <A> void allgatherv(Buf<A> block, Blocks<A> all) {
        calls().allgatherv(Mode.BLOCKING, block, all);
    }

    @Override
    default void allgatherv(Blocks<?> all) {
        calls().inPlace("allgatherv").allgathervInPlace(Mode.BLOCKING, all);
    }

    @Override
    default <A> void alltoallv(Blocks<A> outgoing, Blocks<A> incoming) {
        calls().alltoallv(Mode.BLOCKING, outgoing, incoming);
    }

    @Override
    default void alltoallv(Blocks<?> data) {
        calls().inPlace("alltoallv").alltoallvInPlace(Mode.BLOCKING, data);
    }

    @Override
    default void alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming) {
        calls().alltoallw(Mode.BLOCKING, outgoing, incoming, false);
    }

    @Override
    default void alltoallw(List<? extends Buf<?>> data) {
        calls().inPlace("alltoallw").alltoallw(Mode.BLOCKING, data, data, true);
    }

    @Override
    default <A> void reduceScatter(Buf<A> data, Buf<A> result, Op<? super A> op) {
        if (!repeats(Collective.REDUCE_SCATTER, false, op, 0, data, result)) {
            calls().reduceScatter(Mode.BLOCKING, data, result, op);
        }
    }

    @Override
    default <A> void reduceScatter(Buf<A> data, Op<? super A> op) {
        calls().inPlace("reduce-scatter").reduceScatterInPlace(Mode.BLOCKING, data, op);
    }

    @Override
    default <A> void reduceScatterv(Blocks<A> data, Buf<A> result, Op<? super A> op) {
        calls().reduceScatterv(Mode.BLOCKING, data, result, op);
    }

    @Override
    default <A> void reduceScatterv(Blocks<A> data, Op<? super A> op) {
        calls().inPlace("reduce-scatter").reduceScattervInPlace(Mode.BLOCKING, data, op);
    }

    @Override
    default <A> void scan(Buf<A> data, Buf<A> result, Op<? super A> op) {
        if (!repeats(Collective.SCAN, false, op, 0, data, result)) {
            calls().oneGroup("scan").reduceEverywhere(Mode.BLOCKING, Collective.SCAN, data, result, op, false);
        }
    }

    @Override
    default <A> void scan(Buf<A> data, Op<? super A> op) {
        calls().oneGroup("scan").reduceEverywhere(Mode.BLOCKING, Collective.SCAN, data, data, op, true);
    }

    @Override
    default <A> void exscan(Buf<A> data, Buf<A> result, Op<? super A> op) {
        if (!repeats(Collective.EXSCAN, false, op, 0, data, result)) {
            calls().oneGroup("exscan").reduceEverywhere(Mode.BLOCKING, Collective.EXSCAN, data, result, op, false);
        }
    }

    @Override
    default <A> void exscan(Buf<A> data, Op<? super A> op) {
        calls().oneGroup("exscan").reduceEverywhere(Mode.BLOCKING, Collective.EXSCAN, data, data, op, true);
    }

    @Override
    default <A> Gathered<A> gathered(Buf<A> block, int root) {
        return new Inferring(calls(), "gathered", Mode.BLOCKING)
                .gathered(block, root)
                .run();
    }

    @Override
    default <A> Gathered<A> allgathered(Buf<A> block) {
        return new Inferring(calls(), "allgathered", Mode.BLOCKING)
                .allgathered(block)
                .run();
    }

    @Override
    default <A> Gathered<A> exchanged(Blocks<A> outgoing) {
        return new Inferring(calls(), "exchanged", Mode.BLOCKING)
                .exchanged(outgoing)
                .run();
    }

    @Override
    default <A> A scattered(@Nullable Blocks<A> all, Datatype<A> type, int root) {
        return new Inferring(calls(), "scattered", Mode.BLOCKING)
                .scattered(all, type, root)
                .run()
                .array();
    }

    @Override
    default <A> A broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root) {
        return new Inferring(calls(), "broadcasted", Mode.BLOCKING)
                .broadcasted(data, type, root)
                .run()
                .array();
    }
}
