package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.TaskPool;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.Context;
import io.jmpi.spi.Failure;
import io.jmpi.spi.TaskPoolFactory;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes task pools over one communicator. */
public record TaskPools(Communicator comm) implements TaskPoolFactory {
    @Override
    public <T extends @Nullable Object, R extends @Nullable Object> @Nullable TaskPool<T, R> open(
            TaskPool.Task<T, R> task, Codec<T> inputs, Codec<R> results) {
        ObjectCaller opener = new ObjectCaller(comm.membership().context(), "TaskPool.open");
        opener.require("task", task);
        opener.require("codec of the inputs", inputs);
        opener.require("codec of the results", results);
        Context all = opener.context();
        Context living = privateContext(all);
        int[] ranks = living.group().translate(IntStream.range(0, living.size()).toArray(), all.group());
        if (ranks[0] != PoolProtocol.MANAGER) {
            throw new Failure(
                            ErrorClass.PROC_FAILED,
                            PoolProtocol.MANAGER,
                            "the rank that would hand out the tasks has died")
                    .exception(opener.name(), all.rank());
        }
        ObjectCaller caller = new ObjectCaller(renumber(living, ranks, all), "TaskPool");
        Worker<T, R> worker = new Worker<>(caller, task, inputs, results);
        if (all.rank() != PoolProtocol.MANAGER) {
            new Shift(caller, worker).serve();
            return null;
        }
        List<RemoteLink> links = IntStream.of(ranks)
                .skip(1)
                .mapToObj(rank -> new RemoteLink(caller, rank))
                .toList();
        Feeders<R> feeders = new Feeders<>(caller, links, worker, results);
        feeders.start();
        return new Manager<>(caller, inputs, feeders);
    }

    /** The pool needs only a space of messages, which outlives its communicator. */
    private Context privateContext(Context all) {
        try (Comm own = all.engine.protocol.survives ? comm.shrink() : Objects.requireNonNull(comm.split(0, 0))) {
            return ((Communicator) own).membership().context();
        }
    }

    /** The same space, numbered as the program's communicator is, since errors name ranks. Nothing is sent to the dead. */
    private static Context renumber(Context living, int[] ranks, Context all) {
        int[] peers = IntStream.range(0, all.size()).map(all::peerOf).toArray();
        int[] ids = new int[all.size()];
        for (int member = 0; member < living.size(); member++) {
            ids[ranks[member]] = living.idOf(member);
        }
        return new Context(all.home, all.rank(), peers, ids);
    }
}
