package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.core.operation.BlockExchange;
import io.jmpi.core.operation.CallNote;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.CollectiveTerms;
import io.jmpi.core.operation.Context;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.BufView;
import java.util.ArrayList;
import java.util.List;

/** Checks the arguments of an alltoallw, once for all modes. {@code tags} numbers the communicator's collectives. */
record Alltoallw(Context context, Arguments check, Dispatcher tags, Mode mode) {
    private static final String NAME = "alltoallw";

    /** A blocking call has run when this returns; the others are only prepared. */
    Operation issue(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming, boolean inPlace) {
        check.open(NAME);
        List<BufView<?>> from = views(outgoing);
        List<BufView<?>> into = views(incoming);
        check.disjoint(NAME, inPlace ? List.of() : from, into);
        List<BufView<?>> stagedFrom = reachable(from, false);
        List<BufView<?>> stagedInto = reachable(into, true);
        Operation exchange = tags.exclusively(NAME, log -> {
            if (tags.covers(context)) {
                context.gateway.agree(context, new Terms(mode, from, into));
            }
            long word = CallSignature.of(NAME, 0) | mode.signature;
            int tag = log.add(word, 0, mode == Mode.PERSISTENT);
            BlockExchange pairs = new BlockExchange(context, NAME, tag, CallSignature.shorten(word, 0), inPlace);
            for (int i = 0; i < context.size(); i++) {
                // Ranks start at different peers, so that none is swamped.
                int member = (context.rank() + i) % context.size();
                pairs.addSend(stagedFrom.get(member), member);
                pairs.addReceive(stagedInto.get(member), member);
            }
            if (mode == Mode.BLOCKING) {
                context.run(pairs);
            }
            return pairs;
        });
        if (mode != Mode.BLOCKING) {
            return exchange;
        }
        for (int member = 0; member < into.size(); member++) {
            if (check.isConfined(NAME, into.get(member).base(), true)) {
                Staging.copy(stagedInto.get(member), into.get(member));
            }
        }
        return exchange;
    }

    private record Terms(Mode mode, List<BufView<?>> from, List<BufView<?>> into) implements CollectiveTerms {
        @Override
        public String name() {
            return NAME;
        }

        @Override
        public boolean isBlocking() {
            return mode == Mode.BLOCKING;
        }

        @Override
        public CallNote noteFor(int member) {
            return new CallNote(mode.prefix + NAME, 0, "", amountOf(from.get(member)), amountOf(into.get(member)));
        }

        private static CallNote.Amount amountOf(BufView<?> block) {
            return CallNote.Amount.of(block.type(), block.bytes(), false);
        }
    }

    private List<BufView<?>> views(List<? extends Buf<?>> buffers) {
        if (check.present(NAME, buffers).size() != context.size()) {
            throw check.error(
                    ErrorClass.COUNT,
                    NAME,
                    "there are " + buffers.size() + " buffers for " + context.size() + " ranks");
        }
        List<BufView<?>> views = new ArrayList<>(buffers.size());
        for (Buf<?> buffer : buffers) {
            views.add(check.view(NAME, buffer));
        }
        return views;
    }

    /** The buffers, with stand-ins for those that only this thread may touch. */
    private List<BufView<?>> reachable(List<BufView<?>> views, boolean written) {
        List<BufView<?>> reachable = new ArrayList<>(views.size());
        for (BufView<?> view : views) {
            reachable.add(check.reachable(NAME, view, written, mode == Mode.BLOCKING));
        }
        return reachable;
    }
}
