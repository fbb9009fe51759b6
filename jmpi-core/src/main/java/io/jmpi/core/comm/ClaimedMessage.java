package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Codec;
import io.jmpi.Message;
import io.jmpi.Pending;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.IncomingObject;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Messaging;
import io.jmpi.core.protocol.Probe;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/** The message that a probe claimed. */
record ClaimedMessage(Context context, Arguments check, Probe claim) implements Message {
    @Override
    public Status status() {
        return claim.status();
    }

    @Override
    public Status recv(Buf<?> data) {
        BufView<?> view = check.target("recv", data);
        return check.isConfined("recv", view.base(), true)
                ? Staging.receive(view, this::recv)
                : context.run(Messaging.prepareReceive(claim, view));
    }

    @Override
    public Request irecv(Buf<?> data) {
        return context.handOut(Messaging.prepareReceive(claim, check.sharedView("irecv", data, true)));
    }

    @Override
    public <T extends @Nullable Object> T recvObject(Codec<T> codec) {
        return receiveObject(codec).finish();
    }

    @Override
    public <T extends @Nullable Object> Pending<T> irecvObject(Codec<T> codec) {
        return receiveObject(codec).pending();
    }

    private <T extends @Nullable Object> IncomingObject<T> receiveObject(Codec<T> codec) {
        ObjectCaller caller = new ObjectCaller(context, "recvObject");
        caller.require("codec", codec);
        Encoded bytes = new Encoded();
        return new IncomingObject<>(caller, bytes, bytes.startReceive(claim), codec);
    }
}
