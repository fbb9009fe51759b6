package io.jmpi.core.operation;

import io.jmpi.core.protocol.ClaimedReceive;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.protocol.Probe;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.datatype.Packer;

/** Messages of encoded objects, whose receiver need not know their length. They are matched like any others. */
public final class ObjectMessages {
    /** In place of the signature of a collective call, which is never 0. */
    public static final long NO_CALL = 0;

    private ObjectMessages() {}

    /** {@code call} is the short {@link CallSignature} of the collective that the message is part of, or {@link #NO_CALL}. */
    public static OperationRequest startSend(
            Context context, String name, Object base, long bytes, int dest, int tag, long call) {
        Send send = new Send(context, name);
        send.setBuffer(base, 0, bytes, call | MessageTypes.OBJECT);
        send.address(dest, tag, call != NO_CALL);
        return context.start(send);
    }

    /** The storage must grow to hold whatever comes. */
    public static OperationRequest startReceive(
            Context context, String name, Packer storage, int source, int tag, long call) {
        Receive receive = call == NO_CALL ? new Receive(context, name) : new CallReceive(context, name);
        receive.setBuffer(storage, 0, Long.MAX_VALUE, call | MessageTypes.OBJECT);
        receive.address(source, tag, call != NO_CALL);
        return context.start(receive);
    }

    public static OperationRequest startReceive(Probe claim, Packer storage) {
        Receive receive = new ClaimedReceive(claim);
        receive.setBuffer(storage, 0, Long.MAX_VALUE, MessageTypes.OBJECT);
        return Context.of(claim).start(receive);
    }
}
