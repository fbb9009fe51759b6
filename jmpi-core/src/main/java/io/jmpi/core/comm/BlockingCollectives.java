package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.Op;
import io.jmpi.core.engine.Context;
import io.jmpi.core.schedule.Collective;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Primitive;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The collective half of a communicator. */
abstract class BlockingCollectives extends ArrayOverloads {
    final Arguments check;
    final Collectives collectives;
    private final UnevenCollectives uneven;
    private final Inferring inferring;

    BlockingCollectives(Job job, Membership membership) {
        Context context = membership.context();
        check = new Arguments(context.rank(), context.size());
        collectives = new Collectives(membership, check, job.planner());
        uneven = collectives.uneven;
        inferring = new Inferring(context, check, collectives, true);
    }

    @Override
    <A> void bcastArray(A array, Primitive<A> type, int root) {
        bcast(BufView.ofArray(array, Array.getLength(check.present("bcast", array)), type), root);
    }

    @Override
    void allreduceBox(Buf<?> box, Op<?> op) {
        collectives.allreduce(Mode.BLOCKING, box, box, op, true);
    }

    @Override
    public void barrier() {
        collectives.barrier(Mode.BLOCKING);
    }

    @Override
    public void bcast(Buf<?> data, int root) {
        collectives.bcast(Mode.BLOCKING, data, root);
    }

    @Override
    public <A> void reduce(Buf<A> data, @Nullable Buf<A> result, Op<? super A> op, int root) {
        collectives.reduce(Mode.BLOCKING, data, result, op, root, false);
    }

    @Override
    public <A> void reduce(Buf<A> data, Op<? super A> op, int root) {
        collectives.reduce(Mode.BLOCKING, data, data, op, root, true);
    }

    @Override
    public <A> void allreduce(Buf<A> data, Buf<A> result, Op<? super A> op) {
        collectives.allreduce(Mode.BLOCKING, data, result, op, false);
    }

    @Override
    public <A> void allreduce(Buf<A> data, Op<? super A> op) {
        collectives.allreduce(Mode.BLOCKING, data, data, op, true);
    }

    @Override
    public <A> void gather(Buf<A> block, @Nullable Buf<A> all, int root) {
        collectives.gather(Mode.BLOCKING, block, all, root);
    }

    @Override
    public void gather(Buf<?> data, int root) {
        collectives.gatherInPlace(Mode.BLOCKING, data, root);
    }

    @Override
    public <A> void scatter(@Nullable Buf<A> all, Buf<A> block, int root) {
        collectives.scatter(Mode.BLOCKING, all, block, root);
    }

    @Override
    public void scatter(Buf<?> data, int root) {
        collectives.scatterInPlace(Mode.BLOCKING, data, root);
    }

    @Override
    public <A> void allgather(Buf<A> block, Buf<A> all) {
        collectives.allgather(Mode.BLOCKING, block, all);
    }

    @Override
    public void allgather(Buf<?> all) {
        collectives.allgatherInPlace(Mode.BLOCKING, all);
    }

    @Override
    public <A> void alltoall(Buf<A> outgoing, Buf<A> incoming) {
        collectives.alltoall(Mode.BLOCKING, outgoing, incoming, false);
    }

    @Override
    public void alltoall(Buf<?> data) {
        collectives.alltoall(Mode.BLOCKING, data, data, true);
    }

    @Override
    public <A> void gatherv(Buf<A> block, @Nullable Blocks<A> all, int root) {
        uneven.gather(Mode.BLOCKING, block, all, root);
    }

    @Override
    public void gatherv(Blocks<?> all, int root) {
        uneven.gatherInPlace(Mode.BLOCKING, all, root);
    }

    @Override
    public <A> void scatterv(@Nullable Blocks<A> all, Buf<A> block, int root) {
        uneven.scatter(Mode.BLOCKING, all, block, root);
    }

    @Override
    public void scatterv(Blocks<?> all, int root) {
        uneven.scatterInPlace(Mode.BLOCKING, all, root);
    }

    @Override
    public <A> void allgatherv(Buf<A> block, Blocks<A> all) {
        uneven.allgather(Mode.BLOCKING, block, all, false);
    }

    @Override
    public void allgatherv(Blocks<?> all) {
        uneven.allgatherInPlace(Mode.BLOCKING, all);
    }

    @Override
    public <A> void alltoallv(Blocks<A> outgoing, Blocks<A> incoming) {
        uneven.alltoall(Mode.BLOCKING, outgoing, incoming, false);
    }

    @Override
    public void alltoallv(Blocks<?> data) {
        uneven.alltoall(Mode.BLOCKING, data, data, true);
    }

    @Override
    public <A> void reduceScatter(Buf<A> data, Buf<A> result, Op<? super A> op) {
        collectives.reduceScatter(Mode.BLOCKING, data, result, op);
    }

    @Override
    public <A> void reduceScatter(Buf<A> data, Op<? super A> op) {
        collectives.reduceScatterInPlace(Mode.BLOCKING, data, op);
    }

    @Override
    public <A> void reduceScatterv(Blocks<A> data, Buf<A> result, Op<? super A> op) {
        uneven.reduceScatter(Mode.BLOCKING, data, result, op, false);
    }

    @Override
    public <A> void reduceScatterv(Blocks<A> data, Op<? super A> op) {
        uneven.reduceScatterInPlace(Mode.BLOCKING, data, op);
    }

    @Override
    public <A> void scan(Buf<A> data, Buf<A> result, Op<? super A> op) {
        collectives.reduceEverywhere(Mode.BLOCKING, Collective.SCAN, data, result, op, false);
    }

    @Override
    public <A> void scan(Buf<A> data, Op<? super A> op) {
        collectives.reduceEverywhere(Mode.BLOCKING, Collective.SCAN, data, data, op, true);
    }

    @Override
    public <A> void exscan(Buf<A> data, Buf<A> result, Op<? super A> op) {
        collectives.reduceEverywhere(Mode.BLOCKING, Collective.EXSCAN, data, result, op, false);
    }

    @Override
    public <A> void exscan(Buf<A> data, Op<? super A> op) {
        collectives.reduceEverywhere(Mode.BLOCKING, Collective.EXSCAN, data, data, op, true);
    }

    @Override
    public <A> Gathered<A> gathered(Buf<A> block, int root) {
        return inferring.gathered(block, root).run();
    }

    @Override
    public <A> Gathered<A> allgathered(Buf<A> block) {
        return inferring.allgathered(block).run();
    }

    @Override
    public <A> Gathered<A> exchanged(Blocks<A> outgoing) {
        return inferring.exchanged(outgoing).run();
    }

    @Override
    public <A> A scattered(@Nullable Blocks<A> all, Datatype<A> type, int root) {
        return inferring.scattered(all, type, root).run();
    }

    @Override
    public <A> A broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root) {
        return inferring.broadcasted(data, type, root).run();
    }
}
