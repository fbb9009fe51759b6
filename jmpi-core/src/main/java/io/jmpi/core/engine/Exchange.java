package io.jmpi.core.engine;

import io.jmpi.Status;
import io.jmpi.core.memory.Memory;

/** A send and a receive that complete as one. */
final class Exchange extends Operation {
    private final Send send;
    final Receive receive;
    private final boolean inPlace;
    private int unfinished;

    /** If {@code inPlace}, each start first copies the receive's buffer to the send's. */
    Exchange(Send send, Receive receive, boolean inPlace) {
        super(send.context, send.name);
        this.send = send;
        this.receive = receive;
        this.inPlace = inPlace;
    }

    @Override
    void begin() {
        if (inPlace) {
            try {
                Memory.copy(receive.base, receive.offset, send.base, send.offset, send.bytes);
            } catch (IllegalStateException e) {
                throw exception(Failure.freedMemory(-1, e));
            }
        }
        reset();
        unfinished = 2;
        receive.parent = this;
        send.parent = this;
        receive.begin();
        send.begin();
    }

    @Override
    void partCompleted() {
        if (--unfinished == 0) {
            failure = receive.failure != null ? receive.failure : send.failure;
            complete();
        }
    }

    @Override
    Send outgoing() {
        return send;
    }

    @Override
    void withdraw() {
        if (!send.isOver()) {
            send.withdraw();
        }
        if (!receive.isOver()) {
            receive.withdraw();
        }
    }

    @Override
    boolean wasWithdrawn() {
        return send.cancelled || receive.cancelled;
    }

    @Override
    Status status() {
        return receive;
    }
}
