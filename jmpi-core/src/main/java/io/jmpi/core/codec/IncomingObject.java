package io.jmpi.core.codec;

import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Pending;
import io.jmpi.Status;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.PendingValue;
import org.jspecify.annotations.Nullable;

/** A started receive of an object. The first thread that asks for the object decodes it. */
public final class IncomingObject<T extends @Nullable Object> {
    private final ObjectCaller caller;
    private final OperationRequest receive;
    private final Codec<T> codec;

    /** Null once decoded. */
    private @Nullable Encoded bytes;

    private @Nullable T value;

    public IncomingObject(ObjectCaller caller, Encoded bytes, OperationRequest receive, Codec<T> codec) {
        this.caller = caller;
        this.bytes = bytes;
        this.receive = receive;
        this.codec = codec;
    }

    public T finish() {
        receive.finish();
        return decoded();
    }

    public Pending<T> pending() {
        return new PendingValue<>(receive, this::decoded);
    }

    @SuppressWarnings("NullAway") // null is what was sent, or what PROC_NULL gives
    private synchronized T decoded() {
        Status status = receive.await();
        if (status.cancelled()) {
            throw caller.error(ErrorClass.REQUEST, "the receive was cancelled, so there is no object", null);
        }
        if (bytes != null && status.source() != Comm.PROC_NULL) {
            value = bytes.decode(caller, false, codec);
            bytes = null;
        }
        return value;
    }
}
