package io.jmpi.core.observe;

import io.jmpi.ErrorClass;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.CallNote;
import io.jmpi.core.operation.CollectiveTerms;
import io.jmpi.core.operation.Context;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Compares one collective call with every other rank's. All notes share a tag, so they pair in the order of the calls,
 * whatever their modes. A note goes ahead of its call's data, so a difference is found before the data can misfit.
 */
public final class Agreement extends Operation {
    static final int TAG = CallLog.NOTE_TAG;

    private final Checking checks;
    private final Context context;
    private final CollectiveTerms terms;
    private final List<Receive> awaited = new ArrayList<>();

    Agreement(Checking checks, Context context, CollectiveTerms terms) {
        super(context, terms.name());
        this.context = context;
        this.checks = checks;
        this.terms = terms;
    }

    /** Sends with no request and no credit, so that it never waits for a receive. */
    static void tell(Context context, String name, int member, int tag, byte[] bytes) {
        Send send = new Send(context, name);
        send.setBuffer(bytes, 0, bytes.length, MessageTypes.BYTES);
        send.address(member, tag, true);
        send.ready = true;
        send.begin();
    }

    @Override
    public void begin() {
        reset();
        for (int member = 0; member < context.size(); member++) {
            if (member != context.rank()) {
                tell(context, name, member, TAG, noteFor(member).encode());
                Receive receive = new Receive(context, name);
                receive.setBuffer(new byte[CallNote.MOST_BYTES], 0, CallNote.MOST_BYTES, ElementType.BYTE);
                receive.address(member, TAG, true);

                awaited.add(receive);
            }
        }
        for (Receive receive : List.copyOf(awaited)) {
            receive.beginFor(this);
        }
    }

    private CallNote.Signed noteFor(int member) {
        return new CallNote.Signed(terms.noteFor(member), Objects.requireNonNullElse(origin, ""));
    }

    @Override
    protected void partCompleted() {
        for (int i = awaited.size() - 1; i >= 0; i--) {
            if (awaited.get(i).isOver()) {
                compare(awaited.remove(i));
            }
        }
        if (!isOver() && (awaited.isEmpty() || failure() != null)) {
            complete();
        }
    }

    private void compare(Receive receive) {
        if (receive.failure() != null || receive.cancelled()) {
            fail(Objects.requireNonNullElse(receive.failure(), Failure.sessionClosed()));
            return;
        }
        CallNote.Signed theirs = CallNote.Signed.decode((byte[]) receive.base(), (int) receive.bytes());
        if (theirs == null) {
            context.engine.fail(new Failure(
                    ErrorClass.OTHER,
                    -1,
                    "rank " + receive.awaitedPeer() + " of the world sent a malformed note of a collective"));
            return;
        }
        CallNote.Signed own = noteFor(receive.awaitedMember());
        CallNote.Difference difference = own.note().differenceFrom(theirs.note());
        if (difference != null) {
            String here = own.describe(context.rank(), difference.first());
            String there = theirs.describe(receive.awaitedMember(), difference.second());
            String both = context.rank() < receive.awaitedMember() ? here + ", but " + there : there + ", but " + here;
            fail(checks.found(difference.errorClass(), "collectives differ in " + difference.aspect() + ": " + both));
        }
    }
}
