package io.jmpi.core.comm;

import io.jmpi.core.operation.BoardProgram;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.operation.Sequence;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.spi.BufView;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A persistent call on a board of its own, since ranks may start such calls in any order. Making one is local, so its first start
 * begins with an exchange of sheets. Under the engine's lock.
 */
final class PersistentCollective extends Sequence {
    private final Setup setup;

    private PersistentCollective(Setup setup) {
        super(setup.plain.name, setup.exchange, setup);
        this.setup = setup;
    }

    /** {@code plain} is the call by messages, ready to start. It is used if a rank has no sheet left. */
    static PersistentCollective of(Communicator comm, Execution plain) {
        return new PersistentCollective(new Setup(comm, plain));
    }

    @Override
    public void begin() {
        setup.offer();
        super.begin();
    }

    @Override
    public Execution shown() {
        return setup.plain;
    }

    /** A board that is not made yet is given back when it is collected. */
    @Override
    public void close() {
        if (setup.board != null) {
            setup.board.queue.close();
        }
    }

    private static final class Setup implements Supplier<Execution> {
        /** From so many bytes on, a call gains from long posts. */
        private static final long WIDE_BYTES = 256;

        final Execution plain;
        final Execution exchange;

        @Nullable
        BoardRunner board;

        private final Communicator comm;
        private final Context context;
        private @Nullable Offers offers;

        Setup(Communicator comm, Execution plain) {
            this.comm = comm;
            this.plain = plain;
            context = comm.membership().context();
            Call call = new Call(
                    Collective.ALLGATHER,
                    context.rank(),
                    plain.call.hosts(),
                    0,
                    Offers.BYTES,
                    1,
                    false,
                    true,
                    null,
                    null);
            exchange = new Execution(
                    context, call, comm.job().planner().withoutFiles().plan(call));
            exchange.identifyAs(plain);
        }

        void offer() {
            if (offers == null) {
                long amount = PlanCache.amountOf(plain.call);
                boolean narrow =
                        amount <= WIDE_BYTES && plain.call.inputBlocks() == null && plain.call.outputBlocks() == null;
                offers = new Offers(
                        comm.job(), context, 0, 0, narrow ? Offers.Wish.NARROW_SHEET : Offers.Wish.WIDE_SHEET);
                exchange.bind(((BufView<?>) offers.own()).base(), 0, ((BufView<?>) offers.all()).base(), 0, null);
            }
        }

        @Override
        public Execution get() {
            Offers all = Objects.requireNonNull(offers);
            BoardRunner runner = all.board(context, plain.call.hosts(), all.alike(0, context.size()));
            board = runner;
            if (runner == null) {
                return plain;
            }
            Schedule schedule = comm.job().planner().withoutFiles().plan(plain.call.on(runner.shape));
            long amount = PlanCache.amountOf(plain.call);
            return plain.replan(schedule, runner, BoardProgram.allOf(schedule, plain.call, amount, runner));
        }
    }
}
