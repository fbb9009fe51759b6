package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.Op;
import io.jmpi.core.engine.Context;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Planner;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The collective half of a communicator. */
abstract class BlockingCollectives extends ArrayOverloads {
    final Arguments check;
    final Collectives collectives;
    final CollectiveCalls calls;
    private final Inferring inferring;

    BlockingCollectives(Job job, Membership membership, InterCollectives.@Nullable Plan inter) {
        Context context = membership.context();
        check = new Arguments(context.rank(), context.size());
        Planner planner = job.planner();
        boolean followsFiles = inter == null && isNumberedAsJob(context, job);
        collectives = new Collectives(membership, check, followsFiles ? planner : planner.withoutFiles());
        calls = inter == null ? new CollectiveCalls(context, check, collectives) : inter.calls(context, check);
        inferring = new Inferring(context, check, collectives, true);
    }

    /** A schedule file is made for where the job's ranks sit in a network, and would not suit another numbering. */
    private static boolean isNumberedAsJob(Context context, Job job) {
        boolean same = context.size() == job.hosts().ranks();
        for (int member = 0; same && member < context.size(); member++) {
            same = context.peerOf(member) == member;
        }
        return same;
    }

    @Override
    <A> void bcastArray(A array, ElementType<A> type, int root) {
        bcast(BufView.ofArray(array, Array.getLength(check.present("bcast", array)), type), root);
    }

    @Override
    void allreduceBox(Buf<?> box, Op<?> op) {
        calls.allreduceBox(Mode.BLOCKING, box, op);
    }

    @Override
    public void barrier() {
        calls.barrier(Mode.BLOCKING);
    }

    @Override
    public void bcast(Buf<?> data, int root) {
        calls.bcast(Mode.BLOCKING, data, root);
    }

    @Override
    public <A> void reduce(Buf<A> data, @Nullable Buf<A> result, Op<? super A> op, int root) {
        calls.reduce(Mode.BLOCKING, data, result, op, root);
    }

    @Override
    public <A> void reduce(Buf<A> data, Op<? super A> op, int root) {
        calls.inPlace("reduce").even.reduce(Mode.BLOCKING, data, data, op, root, true);
    }

    @Override
    public <A> void allreduce(Buf<A> data, Buf<A> result, Op<? super A> op) {
        calls.allreduce(Mode.BLOCKING, data, result, op);
    }

    @Override
    public <A> void allreduce(Buf<A> data, Op<? super A> op) {
        calls.inPlace("allreduce").even.allreduce(Mode.BLOCKING, data, data, op, true);
    }

    @Override
    public <A> void gather(Buf<A> block, @Nullable Buf<A> all, int root) {
        calls.gather(Mode.BLOCKING, block, all, root);
    }

    @Override
    public void gather(Buf<?> data, int root) {
        calls.inPlace("gather").even.gatherInPlace(Mode.BLOCKING, data, root);
    }

    @Override
    public <A> void scatter(@Nullable Buf<A> all, Buf<A> block, int root) {
        calls.scatter(Mode.BLOCKING, all, block, root);
    }

    @Override
    public void scatter(Buf<?> data, int root) {
        calls.inPlace("scatter").even.scatterInPlace(Mode.BLOCKING, data, root);
    }

    @Override
    public <A> void allgather(Buf<A> block, Buf<A> all) {
        calls.allgather(Mode.BLOCKING, block, all);
    }

    @Override
    public void allgather(Buf<?> all) {
        calls.inPlace("allgather").even.allgatherInPlace(Mode.BLOCKING, all);
    }

    @Override
    public <A> void alltoall(Buf<A> outgoing, Buf<A> incoming) {
        calls.alltoall(Mode.BLOCKING, outgoing, incoming);
    }

    @Override
    public void alltoall(Buf<?> data) {
        calls.inPlace("alltoall").even.alltoall(Mode.BLOCKING, data, data, true);
    }

    @Override
    public <A> void gatherv(Buf<A> block, @Nullable Blocks<A> all, int root) {
        calls.gatherv(Mode.BLOCKING, block, all, root);
    }

    @Override
    public void gatherv(Blocks<?> all, int root) {
        calls.inPlace("gatherv").uneven.gatherInPlace(Mode.BLOCKING, all, root);
    }

    @Override
    public <A> void scatterv(@Nullable Blocks<A> all, Buf<A> block, int root) {
        calls.scatterv(Mode.BLOCKING, all, block, root);
    }

    @Override
    public void scatterv(Blocks<?> all, int root) {
        calls.inPlace("scatterv").uneven.scatterInPlace(Mode.BLOCKING, all, root);
    }

    @Override
    public <A> void allgatherv(Buf<A> block, Blocks<A> all) {
        calls.allgatherv(Mode.BLOCKING, block, all);
    }

    @Override
    public void allgatherv(Blocks<?> all) {
        calls.inPlace("allgatherv").uneven.allgatherInPlace(Mode.BLOCKING, all);
    }

    @Override
    public <A> void alltoallv(Blocks<A> outgoing, Blocks<A> incoming) {
        calls.alltoallv(Mode.BLOCKING, outgoing, incoming);
    }

    @Override
    public void alltoallv(Blocks<?> data) {
        calls.inPlace("alltoallv").uneven.alltoall(Mode.BLOCKING, data, data, true);
    }

    @Override
    public void alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming) {
        calls.alltoallw(Mode.BLOCKING, outgoing, incoming, false);
    }

    @Override
    public void alltoallw(List<? extends Buf<?>> data) {
        calls.inPlace("alltoallw").alltoallw(Mode.BLOCKING, data, data, true);
    }

    @Override
    public <A> void reduceScatter(Buf<A> data, Buf<A> result, Op<? super A> op) {
        calls.reduceScatter(Mode.BLOCKING, data, result, op);
    }

    @Override
    public <A> void reduceScatter(Buf<A> data, Op<? super A> op) {
        calls.inPlace("reduce-scatter").even.reduceScatterInPlace(Mode.BLOCKING, data, op);
    }

    @Override
    public <A> void reduceScatterv(Blocks<A> data, Buf<A> result, Op<? super A> op) {
        calls.reduceScatterv(Mode.BLOCKING, data, result, op);
    }

    @Override
    public <A> void reduceScatterv(Blocks<A> data, Op<? super A> op) {
        calls.inPlace("reduce-scatter").uneven.reduceScatterInPlace(Mode.BLOCKING, data, op);
    }

    @Override
    public <A> void scan(Buf<A> data, Buf<A> result, Op<? super A> op) {
        calls.scans("scan").reduceEverywhere(Mode.BLOCKING, Collective.SCAN, data, result, op, false);
    }

    @Override
    public <A> void scan(Buf<A> data, Op<? super A> op) {
        calls.scans("scan").reduceEverywhere(Mode.BLOCKING, Collective.SCAN, data, data, op, true);
    }

    @Override
    public <A> void exscan(Buf<A> data, Buf<A> result, Op<? super A> op) {
        calls.scans("exscan").reduceEverywhere(Mode.BLOCKING, Collective.EXSCAN, data, result, op, false);
    }

    @Override
    public <A> void exscan(Buf<A> data, Op<? super A> op) {
        calls.scans("exscan").reduceEverywhere(Mode.BLOCKING, Collective.EXSCAN, data, data, op, true);
    }

    @Override
    public <A> Gathered<A> gathered(Buf<A> block, int root) {
        return inferring("gathered").gathered(block, root).run();
    }

    @Override
    public <A> Gathered<A> allgathered(Buf<A> block) {
        return inferring("allgathered").allgathered(block).run();
    }

    @Override
    public <A> Gathered<A> exchanged(Blocks<A> outgoing) {
        return inferring("exchanged").exchanged(outgoing).run();
    }

    @Override
    public <A> A scattered(@Nullable Blocks<A> all, Datatype<A> type, int root) {
        return inferring("scattered").scattered(all, type, root).run();
    }

    @Override
    public <A> A broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root) {
        return inferring("broadcasted").broadcasted(data, type, root).run();
    }

    private Inferring inferring(String operation) {
        calls.requireOneGroup(operation);
        return inferring;
    }
}
