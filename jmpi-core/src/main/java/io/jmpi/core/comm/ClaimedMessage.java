package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Message;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.engine.Engine;
import io.jmpi.core.engine.Messaging;
import io.jmpi.core.engine.Probe;
import io.jmpi.spi.BufView;

/** The message that a probe claimed. */
record ClaimedMessage(Engine engine, Arguments check, Probe claim) implements Message {
    @Override
    public Status status() {
        return claim.status();
    }

    @Override
    public Status recv(Buf<?> data) {
        BufView<?> view = check.view("recv", data);
        return check.isConfined("recv", view.base(), true)
                ? Staging.receive(view, this::recv)
                : engine.run(Messaging.prepareReceive(claim, view));
    }

    @Override
    public Request irecv(Buf<?> data) {
        return engine.start(Messaging.prepareReceive(claim, check.sharedView("irecv", data, true)));
    }
}
