package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.core.engine.AllPairs;
import io.jmpi.core.engine.CallSignature;
import io.jmpi.core.engine.Context;
import io.jmpi.core.engine.Operation;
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
            if (tags.checks != null && tags.checks.covers(context)) {
                tags.checks.allPairs(mode, NAME, from, into);
            }
            long word = CallSignature.of(NAME, 0) | mode.signature;
            int tag = log.add(word, 0, mode == Mode.PERSISTENT);
            Operation pairs =
                    new AllPairs(context, stagedFrom, stagedInto, tag, CallSignature.shorten(word, 0), inPlace);
            if (mode == Mode.BLOCKING) {
                context.engine().run(pairs);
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
            if (mode != Mode.BLOCKING) {
                check.shared(NAME, view.base(), written);
            }
            reachable.add(check.isConfined(NAME, view.base(), written) ? Staging.copyOf(view) : view);
        }
        return reachable;
    }
}
