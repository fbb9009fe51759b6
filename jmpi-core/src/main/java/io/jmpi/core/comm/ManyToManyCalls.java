package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.ManyToManyOperations;
import io.jmpi.Request;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.ExchangePlanner;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.spi.BufView;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The many-to-many collectives in one mode. */
final class ManyToManyCalls<R extends Request> implements ManyToManyOperations<R> {
    private final Communicator comm;
    private final Arguments check;
    private final ExchangePlanner exchange;
    private final Mode mode;
    private final Function<Execution, R> issue;
    private final boolean sends;
    private final boolean receives;
    private final Map<Collective, PlanCache.Plan> latest = new EnumMap<>(Collective.class);

    /** In blocking mode, {@code issue} gets a call that has run; otherwise one that is prepared. */
    ManyToManyCalls(Communicator comm, ExchangePlanner exchange, Mode mode, Function<Execution, R> issue) {
        this.comm = comm;
        this.exchange = exchange;
        this.mode = mode;
        this.issue = issue;
        check = comm.check;
        sends = exchange.senders().contains(comm.rank());
        receives = exchange.receivers().contains(comm.rank());
    }

    @Override
    public <A> R scatter(@Nullable Buf<A> outgoing, @Nullable Buf<A> incoming) {
        int blocks = exchange.receivers().size();
        return call(Collective.SCATTER, "many-to-many scatter", outgoing, blocks, incoming);
    }

    @Override
    public <A> R bcast(@Nullable Buf<A> block, @Nullable Buf<A> incoming) {
        return call(Collective.BCAST, "many-to-many bcast", block, 1, incoming);
    }

    private R call(Collective kind, String name, @Nullable Buf<?> outgoing, int blocks, @Nullable Buf<?> incoming) {
        check.open(name);
        BufView<?> in = sends ? check.view(name, outgoing) : Collectives.NONE;
        BufView<?> out = receives ? check.view(name, incoming) : Collectives.NONE;
        long sent = check.blockCount(name, in, blocks, "receivers") * in.type().size();
        long received = check.blockCount(name, out, exchange.senders().size(), "senders")
                * out.type().size();
        if (sends && receives) {
            check.sameType(name, in, out);
            check.disjoint(name, in, out);
            if (sent != received) {
                throw check.error(
                        ErrorClass.COUNT,
                        name,
                        "an outgoing block has " + sent + " bytes, but an incoming one " + received);
            }
        }
        return issue.apply(
                comm.calls.dispatcher.follow(mode, name, () -> plan(kind, name, sends ? sent : received), in, out));
    }

    private PlanCache.Plan plan(Collective kind, String name, long bytes) {
        PlanCache.Plan plan = latest.get(kind);
        if (plan == null || plan.call().count() != bytes) {
            int rank = comm.rank();
            Membership membership = comm.membership();
            Schedule schedule =
                    kind == Collective.SCATTER ? exchange.scatter(rank, bytes) : exchange.bcast(rank, bytes);
            Call call = new Call(kind, rank, membership.hosts(), 0, bytes, 1, false, true, null, null);
            Execution execution = new Execution(membership.context(), call, schedule);
            // A rank that neither sends nor receives knows no count, so the lengths of messages are compared instead.
            plan = new PlanCache.Plan(
                    call, schedule, execution, Execution.NO_PROGRAMS, receives, CallSignature.of(name, 0), 0);
            latest.put(kind, plan);
        }
        return plan;
    }
}
