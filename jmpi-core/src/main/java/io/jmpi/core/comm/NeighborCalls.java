package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.NeighborOperations;
import io.jmpi.Request;
import io.jmpi.core.operation.BlockExchange;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.BlocksView;
import io.jmpi.spi.BufView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The neighbourhood collectives in one mode. Each is checked, and becomes one block for each neighbour. */
final class NeighborCalls<R extends Request> implements NeighborOperations<R> {
    private final Communicator comm;
    private final Arguments check;
    private final Neighbors neighbors;
    private final Mode mode;
    private final Function<Operation, R> issue;

    /** In blocking mode, {@code issue} must run the operation to its end. */
    NeighborCalls(Communicator comm, Neighbors neighbors, Mode mode, Function<Operation, R> issue) {
        this.comm = comm;
        this.neighbors = neighbors;
        this.mode = mode;
        this.issue = issue;
        check = comm.check;
    }

    @Override
    public <A> R allgather(Buf<A> block, Buf<A> incoming) {
        String name = "neighbor allgather";
        return evenExchange(name, repeated(name, block), divided(name, incoming, neighbors.sources.length));
    }

    @Override
    public <A> R allgatherv(Buf<A> block, Blocks<A> incoming) {
        String name = "neighbor allgatherv";
        return exchange(name, repeated(name, block), blocks(name, incoming));
    }

    @Override
    public <A> R alltoall(Buf<A> outgoing, Buf<A> incoming) {
        String name = "neighbor alltoall";
        return evenExchange(
                name,
                divided(name, outgoing, neighbors.destinations.length),
                divided(name, incoming, neighbors.sources.length));
    }

    @Override
    public <A> R alltoallv(Blocks<A> outgoing, Blocks<A> incoming) {
        String name = "neighbor alltoallv";
        return exchange(name, blocks(name, outgoing), blocks(name, incoming));
    }

    @Override
    public R alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming) {
        String name = "neighbor alltoallw";
        return exchange(name, listed(name, outgoing), listed(name, incoming));
    }

    private BufView<?>[] repeated(String name, Buf<?> block) {
        BufView<?>[] views = new BufView<?>[neighbors.destinations.length];
        Arrays.fill(views, check.view(name, block));
        return views;
    }

    private BufView<?>[] divided(String name, Buf<?> all, int blocks) {
        long count = check.present(name, all).count();
        if (blocks > 0 && count % blocks != 0) {
            throw check.error(
                    ErrorClass.COUNT, name, count + " elements do not make equal blocks for " + blocks + " neighbours");
        }
        BufView<?>[] views = new BufView<?>[blocks];
        for (int i = 0; i < blocks; i++) {
            views[i] = check.view(name, all.slice(i * (count / blocks), count / blocks));
        }
        return views;
    }

    private BufView<?>[] blocks(String name, Blocks<?> blocks) {
        BufView<?>[] views = new BufView<?>[((BlocksView<?>) check.present(name, blocks)).byteCounts().length];
        for (int i = 0; i < views.length; i++) {
            views[i] = check.view(name, blocks.block(i));
        }
        return views;
    }

    private BufView<?>[] listed(String name, List<? extends Buf<?>> buffers) {
        BufView<?>[] views = new BufView<?>[check.present(name, buffers).size()];
        for (int i = 0; i < views.length; i++) {
            views[i] = check.view(name, buffers.get(i));
        }
        return views;
    }

    private R evenExchange(String name, BufView<?>[] outgoing, BufView<?>[] incoming) {
        if (outgoing.length > 0 && incoming.length > 0 && outgoing[0].bytes() != incoming[0].bytes()) {
            throw check.error(
                    ErrorClass.COUNT,
                    name,
                    "an outgoing block has " + outgoing[0].bytes() + " bytes, but each of the " + incoming.length
                            + " incoming ones " + incoming[0].bytes());
        }
        return exchange(name, outgoing, incoming);
    }

    private R exchange(String name, BufView<?>[] outgoing, BufView<?>[] incoming) {
        check.open(name);
        neighbors.checkUsable(name);
        BufView<?>[] from = reachable(name, outgoing, neighbors.destinations, false);
        BufView<?>[] into = reachable(name, incoming, neighbors.sources, true);
        check.disjoint(name, used(outgoing, neighbors.destinations), used(incoming, neighbors.sources));
        R request = comm.calls.dispatcher.exclusively(name, log -> {
            long word = CallSignature.of(name, 0) | mode.signature;
            int tag = log.add(word, 0, mode == Mode.PERSISTENT);
            var exchange = new BlockExchange(comm.calls.context, name, tag, CallSignature.shorten(word, 0), false);
            for (int turn = 0; turn < from.length; turn++) {
                int i = neighbors.sentAt(turn);
                exchange.addSend(from[i], neighbors.destinations[i]);
            }
            for (int i = 0; i < into.length; i++) {
                exchange.addReceive(into[i], neighbors.sources[i]);
            }
            return issue.apply(exchange);
        });
        for (int i = 0; i < incoming.length; i++) {
            if (neighbors.sources[i] != Comm.PROC_NULL && check.isConfined(name, incoming[i].base(), false)) {
                Staging.copy(into[i], incoming[i]);
            }
        }
        return request;
    }

    /** Checks the blocks, and returns them with stand-ins for those that only this thread may touch. */
    private BufView<?>[] reachable(String name, BufView<?>[] blocks, int[] peers, boolean written) {
        if (blocks.length != peers.length) {
            throw check.error(
                    ErrorClass.COUNT,
                    name,
                    "there are " + blocks.length + " blocks for " + peers.length
                            + (written ? " sources" : " destinations"));
        }
        BufView<?>[] views = new BufView<?>[blocks.length];
        for (int i = 0; i < views.length; i++) {
            views[i] = check.reachable(name, blocks[i], written, mode == Mode.BLOCKING);
        }
        return views;
    }

    private static List<BufView<?>> used(BufView<?>[] blocks, int[] peers) {
        List<BufView<?>> used = new ArrayList<>(blocks.length);
        for (int i = 0; i < blocks.length; i++) {
            if (peers[i] != Comm.PROC_NULL) {
                used.add(blocks[i]);
            }
        }
        return used;
    }
}
