package io.jmpi.core.operation;

import io.jmpi.Status;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.spi.Failure;

/** A send and a receive that complete as one. */
final class Exchange extends Operation {
    private final Send send;
    private final Receive receive;
    private final boolean inPlace;
    private int unfinished;

    /** If {@code inPlace}, each start first copies the receive's buffer to the send's. */
    Exchange(Send send, Receive receive, boolean inPlace) {
        super(send.space, send.name);
        this.send = send;
        this.receive = receive;
        this.inPlace = inPlace;
    }

    @Override
    public void begin() {
        if (inPlace) {
            copyAhead(this, receive, send);
        }
        reset();
        unfinished = 2;
        receive.beginFor(this);
        send.beginFor(this);
    }

    /** Fills the send's own buffer with what the receive is about to replace. */
    static void copyAhead(Operation whole, Receive receive, Send send) {
        try {
            Memory.copy(receive.base(), receive.offset(), send.base(), send.offset(), send.length());
        } catch (IllegalStateException e) {
            throw whole.exception(Failure.unusableBuffer(-1, e));
        }
    }

    @Override
    protected void partCompleted() {
        if (--unfinished == 0) {
            fail(receive.failure());
            fail(send.failure());
            complete();
        }
    }

    @Override
    public Send outgoing() {
        return send;
    }

    @Override
    public Receive incoming() {
        return receive;
    }

    @Override
    public void withdraw() {
        if (!send.isOver()) {
            send.withdraw();
        }
        if (!receive.isOver()) {
            receive.withdraw();
        }
    }

    @Override
    public boolean wasWithdrawn() {
        return send.wasWithdrawn() || receive.wasWithdrawn();
    }

    @Override
    public Status status() {
        return receive;
    }
}
