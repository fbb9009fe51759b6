package io.jmpi.core.engine;

import io.jmpi.core.schedule.Step;
import io.jmpi.datatype.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * Compares one collective call with every other rank's. All notes share a tag, so they pair in the order of the calls,
 * whatever their modes. A note goes ahead of its call's data, so a difference is found before the data can misfit.
 */
final class Agreement extends Operation {
    /** Above the tags of the collectives themselves. */
    static final int TAG = Integer.MAX_VALUE;

    private final Checks checks;
    private final IntFunction<CallNote> notes;
    private final List<Receive> awaited = new ArrayList<>();

    Agreement(Checks checks, Context context, String name, IntFunction<CallNote> notes) {
        super(context, name);
        this.checks = checks;
        this.notes = notes;
    }

    /** Sends with no request and no credit, so that it never waits for a receive. */
    static void tell(Context context, String name, int member, int tag, byte[] bytes) {
        Send send = new Send(context, name);
        send.setBuffer(bytes, 0, bytes.length, MessageTypes.BYTES);
        send.address(member, tag, true);
        send.protocol = Step.Protocol.READY;
        send.begin();
    }

    @Override
    void begin() {
        reset();
        for (int member = 0; member < context.size(); member++) {
            if (member != context.rank()) {
                tell(context, name, member, TAG, noteFor(member).encode());
                Receive receive = new Receive(context, name);
                receive.setBuffer(new byte[CallNote.MOST_BYTES], 0, CallNote.MOST_BYTES, ElementType.BYTE);
                receive.address(member, TAG, true);
                receive.parent = this;
                awaited.add(receive);
            }
        }
        for (Receive receive : List.copyOf(awaited)) {
            receive.begin();
        }
    }

    private CallNote.Signed noteFor(int member) {
        return new CallNote.Signed(notes.apply(member), Objects.requireNonNullElse(origin, ""));
    }

    @Override
    void partCompleted() {
        for (int i = awaited.size() - 1; i >= 0; i--) {
            if (awaited.get(i).isOver()) {
                compare(awaited.remove(i));
            }
        }
        if (!isOver() && (awaited.isEmpty() || failure != null)) {
            complete();
        }
    }

    private void compare(Receive receive) {
        if (receive.failure != null || receive.cancelled) {
            fail(receive.failure != null ? receive.failure : Failure.sessionClosed());
            return;
        }
        CallNote.Signed theirs = CallNote.Signed.decode((byte[]) receive.base, (int) receive.bytes());
        if (theirs == null) {
            context.engine.onProtocolError(receive.peer, "a malformed note of a collective");
            return;
        }
        CallNote.Signed own = noteFor(receive.member);
        CallNote.Difference difference = own.note().differenceFrom(theirs.note());
        if (difference != null) {
            String here = own.describe(context.rank(), difference.first());
            String there = theirs.describe(receive.member, difference.second());
            String both = context.rank() < receive.member ? here + ", but " + there : there + ", but " + here;
            fail(checks.found(difference.errorClass(), "collectives differ in " + difference.aspect() + ": " + both));
        }
    }
}
