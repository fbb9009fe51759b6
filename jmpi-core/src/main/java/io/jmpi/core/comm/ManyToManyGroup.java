package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.ManyToMany;
import io.jmpi.ManyToManyOperations;
import io.jmpi.MpiException;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Restartable;
import io.jmpi.core.schedule.ExchangePlanner;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link ManyToMany}. */
final class ManyToManyGroup implements ManyToMany {
    private static final String NAME = "manyToMany";

    private final ExchangePlanner exchange;
    private final ManyToManyCalls<Request> blocking;
    private final ManyToManyCalls<Request> nonblocking;
    private final ManyToManyCalls<PersistentRequest> persistent;

    private ManyToManyGroup(Communicator comm, ExchangePlanner exchange) {
        this.exchange = exchange;
        Context context = comm.membership().context();
        blocking = new ManyToManyCalls<>(comm, exchange, Mode.BLOCKING, _ -> context.finished());
        nonblocking = new ManyToManyCalls<>(comm, exchange, Mode.NONBLOCKING, context::start);
        persistent =
                new ManyToManyCalls<>(comm, exchange, Mode.PERSISTENT, operation -> new Restartable(operation, false));
    }

    static ManyToMany direct(Communicator comm, int[] senders, int[] receivers) {
        return agreed(
                comm, "senders or receivers", () -> comm.job().planner().exchange(senders, receivers, comm.size()));
    }

    static ManyToMany following(Communicator comm, Path file) {
        return agreed(comm, "schedules", () -> comm.job().planner().exchange(file, comm.size()));
    }

    /** Every rank throws if one cannot go on, as when only its host lacks the file. Otherwise the others would hang. */
    private static ManyToMany agreed(Communicator comm, String what, Supplier<ExchangePlanner> source) {
        comm.requireOneGroup(NAME);
        ExchangePlanner exchange = null;
        byte[] fault = {};
        try {
            exchange = source.get();
        } catch (MpiException e) {
            fault = String.valueOf(e.getMessage()).getBytes(StandardCharsets.UTF_8);
        }
        long[] faultLengths = gathered(comm, fault.length);
        for (int rank = 0; rank < faultLengths.length; rank++) {
            if (faultLengths[rank] > 0) {
                byte[] text = rank == comm.rank() ? fault : new byte[(int) faultLengths[rank]];
                comm.bcast(Buf.of(text), rank);
                String where = fault.length > 0 ? "" : "on rank " + rank + ", ";
                String cause = new String(fault.length > 0 ? fault : text, StandardCharsets.UTF_8);
                throw comm.check.error(ErrorClass.ARG, NAME, where + cause);
            }
        }
        long[] fingerprints = gathered(comm, Objects.requireNonNull(exchange).fingerprint());
        for (int rank = 1; rank < fingerprints.length; rank++) {
            if (fingerprints[rank] != fingerprints[0]) {
                throw comm.check.error(ErrorClass.ARG, NAME, "ranks 0 and " + rank + " have different " + what);
            }
        }
        return new ManyToManyGroup(comm, exchange);
    }

    private static long[] gathered(Communicator comm, long own) {
        long[] all = new long[comm.size()];
        comm.allgather(Buf.of(new long[] {own}), Buf.of(all));
        return all;
    }

    @Override
    public int[] senders() {
        return exchange.senders().stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    public int[] receivers() {
        return exchange.receivers().stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    public ManyToManyOperations<Request> nonblocking() {
        return nonblocking;
    }

    @Override
    public ManyToManyOperations<PersistentRequest> persistent() {
        return persistent;
    }

    @Override
    public <A> void scatter(@Nullable Buf<A> outgoing, @Nullable Buf<A> incoming) {
        blocking.scatter(outgoing, incoming);
    }

    @Override
    public <A> void bcast(@Nullable Buf<A> block, @Nullable Buf<A> incoming) {
        blocking.bcast(block, incoming);
    }
}
