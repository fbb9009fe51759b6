package io.jmpi.core.engine;

import io.jmpi.core.memory.Memory;
import io.jmpi.spi.BufView;
import java.util.List;

/** An alltoallw: one message to and from every rank of a context, each with a buffer of its own. */
public final class AllPairs extends CollectiveOperation {
    final Send[] sends;
    final Receive[] receives;
    private final boolean inPlace;
    private int unfinished;

    /** If {@code inPlace}, the sends go out of copies that each start makes. */
    public AllPairs(
            Context context,
            List<BufView<?>> outgoing,
            List<BufView<?>> incoming,
            int tag,
            long signature,
            boolean inPlace) {
        super(context, "alltoallw");
        identify(tag, signature);
        this.inPlace = inPlace;
        sends = new Send[context.size()];
        receives = new Receive[context.size()];
        for (int i = 0; i < sends.length; i++) {
            // Ranks start at different peers, so that none is swamped.
            int member = (context.rank() + i) % sends.length;
            BufView<?> from = outgoing.get(member);
            BufView<?> into = incoming.get(member);
            sends[i] = new Send(context, name);
            sends[i].setBuffer(
                    inPlace ? Memory.allocate(from.bytes()) : from.base(),
                    inPlace ? 0 : from.offset(),
                    from.bytes(),
                    signature | CallSignature.type(from.type()));
            sends[i].address(member, tag, true);
            receives[i] = new Receive(context, name);
            receives[i].setBuffer(
                    into.base(), into.offset(), into.bytes(), signature | CallSignature.type(into.type()));
            receives[i].address(member, tag, true);
        }
    }

    @Override
    void begin() {
        for (int i = 0; inPlace && i < sends.length; i++) {
            try {
                Memory.copy(receives[i].base, receives[i].offset, sends[i].base, 0, sends[i].bytes);
            } catch (IllegalStateException e) {
                throw exception(Failure.freedMemory(-1, e));
            }
        }
        reset();
        countStart();
        unfinished = 2 * sends.length;
        beginAll(receives);
        beginAll(sends);
    }

    private void beginAll(Transfer[] transfers) {
        for (Transfer transfer : transfers) {
            transfer.borrowed = true; // so that closing the session fails it, and does not cancel it
            transfer.parent = this;
            transfer.begin();
        }
    }

    @Override
    void partCompleted() {
        if (--unfinished > 0) {
            return;
        }
        for (int i = 0; i < sends.length && failure == null; i++) {
            checkWhole(receives[i]);
            if (sends[i].failure != null) {
                fail(sends[i].failure);
            }
        }
        complete();
    }
}
