package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Op;
import io.jmpi.Operations;
import io.jmpi.Request;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Messaging;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.schedule.Collective;
import io.jmpi.spi.BufView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that return a request: each is prepared here, and a subclass says what becomes of it. */
abstract class Deferred<R extends Request> implements Operations<R> {
    final Communicator comm;
    final Context context;
    final CollectiveCalls calls;
    private final Arguments check;
    private final Mode mode;

    Deferred(Communicator comm, Mode mode) {
        this.comm = comm;
        this.mode = mode;
        context = comm.membership().context();
        check = comm.check;
        calls = comm.calls;
    }

    abstract R issue(Operation prepared);

    private Send prepareSend(String name, Buf<?> data, int dest, int tag, boolean synchronous) {
        return Messaging.prepareSend(
                context, name, check.message(name, data, false, dest, tag), dest, tag, synchronous);
    }

    private Receive prepareReceive(String name, Buf<?> data, int source, int tag) {
        return Messaging.prepareReceive(context, name, check.message(name, data, true, source, tag), source, tag);
    }

    private Operation prepareExchange(
            Buf<?> outgoing, int dest, int sendTag, Buf<?> incoming, int source, int recvTag, boolean inPlace) {
        Send send = prepareSend("sendrecv", outgoing, dest, sendTag, false);
        Receive receive = prepareReceive("sendrecv", incoming, source, recvTag);
        if (!inPlace) {
            check.disjoint((BufView<?>) outgoing, dest, (BufView<?>) incoming, source);
        }
        return Messaging.prepareExchange(send, receive, inPlace);
    }

    @Override
    public R send(Buf<?> data, int dest, int tag) {
        return issue(prepareSend("send", data, dest, tag, false));
    }

    @Override
    public R ssend(Buf<?> data, int dest, int tag) {
        return issue(prepareSend("ssend", data, dest, tag, true));
    }

    @Override
    public R bsend(Buf<?> data, int dest, int tag) {
        check.destination("bsend", dest, tag);
        return issue(comm.job().sendBuffer().prepare(context, check.sharedView("bsend", data, false), dest, tag));
    }

    @Override
    public R rsend(Buf<?> data, int dest, int tag) {
        return issue(prepareSend("rsend", data, dest, tag, false));
    }

    @Override
    public R recv(Buf<?> data, int source, int tag) {
        return issue(prepareReceive("recv", data, source, tag));
    }

    @Override
    public R sendrecv(Buf<?> outgoing, int dest, int sendTag, Buf<?> incoming, int source, int recvTag) {
        return issue(prepareExchange(outgoing, dest, sendTag, incoming, source, recvTag, false));
    }

    @Override
    public R sendrecv(Buf<?> data, int dest, int sendTag, int source, int recvTag) {
        return issue(prepareExchange(data, dest, sendTag, data, source, recvTag, true));
    }

    @Override
    public R barrier() {
        return issue(calls.barrier(mode));
    }

    @Override
    public R bcast(Buf<?> data, int root) {
        return issue(calls.bcast(mode, data, root));
    }

    @Override
    public <A> R reduce(Buf<A> data, @Nullable Buf<A> result, Op<? super A> op, int root) {
        return issue(calls.reduce(mode, data, result, op, root));
    }

    @Override
    public <A> R reduce(Buf<A> data, Op<? super A> op, int root) {
        return issue(calls.inPlace("reduce").reduceInPlace(mode, data, op, root));
    }

    @Override
    public <A> R allreduce(Buf<A> data, Buf<A> result, Op<? super A> op) {
        return issue(calls.allreduce(mode, data, result, op));
    }

    @Override
    public <A> R allreduce(Buf<A> data, Op<? super A> op) {
        return issue(calls.inPlace("allreduce").allreduceInPlace(mode, data, op));
    }

    @Override
    public <A> R gather(Buf<A> block, @Nullable Buf<A> all, int root) {
        return issue(calls.gather(mode, block, all, root));
    }

    @Override
    public R gather(Buf<?> data, int root) {
        return issue(calls.inPlace("gather").gatherInPlace(mode, data, root));
    }

    @Override
    public <A> R scatter(@Nullable Buf<A> all, Buf<A> block, int root) {
        return issue(calls.scatter(mode, all, block, root));
    }

    @Override
    public R scatter(Buf<?> data, int root) {
        return issue(calls.inPlace("scatter").scatterInPlace(mode, data, root));
    }

    @Override
    public <A> R allgather(Buf<A> block, Buf<A> all) {
        return issue(calls.allgather(mode, block, all));
    }

    @Override
    public R allgather(Buf<?> all) {
        return issue(calls.inPlace("allgather").allgatherInPlace(mode, all));
    }

    @Override
    public <A> R alltoall(Buf<A> outgoing, Buf<A> incoming) {
        return issue(calls.alltoall(mode, outgoing, incoming));
    }

    @Override
    public R alltoall(Buf<?> data) {
        return issue(calls.inPlace("alltoall").alltoallInPlace(mode, data));
    }

    @Override
    public <A> R gatherv(Buf<A> block, @Nullable Blocks<A> all, int root) {
        return issue(calls.gatherv(mode, block, all, root));
    }

    @Override
    public R gatherv(Blocks<?> all, int root) {
        return issue(calls.inPlace("gatherv").gathervInPlace(mode, all, root));
    }

    @Override
    public <A> R scatterv(@Nullable Blocks<A> all, Buf<A> block, int root) {
        return issue(calls.scatterv(mode, all, block, root));
    }

    @Override
    public R scatterv(Blocks<?> all, int root) {
        return issue(calls.inPlace("scatterv").scattervInPlace(mode, all, root));
    }

    @Override
    public <A> R allgatherv(Buf<A> block, Blocks<A> all) {
        return issue(calls.allgatherv(mode, block, all));
    }

    @Override
    public R allgatherv(Blocks<?> all) {
        return issue(calls.inPlace("allgatherv").allgathervInPlace(mode, all));
    }

    @Override
    public <A> R alltoallv(Blocks<A> outgoing, Blocks<A> incoming) {
        return issue(calls.alltoallv(mode, outgoing, incoming));
    }

    @Override
    public R alltoallv(Blocks<?> data) {
        return issue(calls.inPlace("alltoallv").alltoallvInPlace(mode, data));
    }

    @Override
    public R alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming) {
        return issue(calls.alltoallw(mode, outgoing, incoming, false));
    }

    @Override
    public R alltoallw(List<? extends Buf<?>> data) {
        return issue(calls.inPlace("alltoallw").alltoallw(mode, data, data, true));
    }

    @Override
    public <A> R reduceScatter(Buf<A> data, Buf<A> result, Op<? super A> op) {
        return issue(calls.reduceScatter(mode, data, result, op));
    }

    @Override
    public <A> R reduceScatter(Buf<A> data, Op<? super A> op) {
        return issue(calls.inPlace("reduce-scatter").reduceScatterInPlace(mode, data, op));
    }

    @Override
    public <A> R reduceScatterv(Blocks<A> data, Buf<A> result, Op<? super A> op) {
        return issue(calls.reduceScatterv(mode, data, result, op));
    }

    @Override
    public <A> R reduceScatterv(Blocks<A> data, Op<? super A> op) {
        return issue(calls.inPlace("reduce-scatter").reduceScattervInPlace(mode, data, op));
    }

    @Override
    public <A> R scan(Buf<A> data, Buf<A> result, Op<? super A> op) {
        return issue(calls.oneGroup("scan").reduceEverywhere(mode, Collective.SCAN, data, result, op, false));
    }

    @Override
    public <A> R scan(Buf<A> data, Op<? super A> op) {
        return issue(calls.oneGroup("scan").reduceEverywhere(mode, Collective.SCAN, data, data, op, true));
    }

    @Override
    public <A> R exscan(Buf<A> data, Buf<A> result, Op<? super A> op) {
        return issue(calls.oneGroup("exscan").reduceEverywhere(mode, Collective.EXSCAN, data, result, op, false));
    }

    @Override
    public <A> R exscan(Buf<A> data, Op<? super A> op) {
        return issue(calls.oneGroup("exscan").reduceEverywhere(mode, Collective.EXSCAN, data, data, op, true));
    }
}
