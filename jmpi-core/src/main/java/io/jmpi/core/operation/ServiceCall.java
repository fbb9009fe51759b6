package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.protocol.Transfer;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.List;

/**
 * Messages to and from one rank's {@link Service}, and accesses to its memory, as one operation. It is over once it is sealed and all of them are.
 * A service refuses a request by sending a reply that is too short.
 */
public final class ServiceCall extends Operation {
    /** For a program that gets the call as a request. */
    public final OperationRequest request;

    final int member;

    private final Context context;
    private final String refusal;
    private final List<Operation> parts = new ArrayList<>(0);

    /** The unfinished parts, and one more until the call is sealed. */
    private int open = 1;

    /** {@code refusal} says what a short reply means. */
    public ServiceCall(Context context, String name, int member, String refusal) {
        super(context, name);
        this.member = member;
        this.refusal = refusal;
        this.context = context;
        request = new OperationRequest(context, this, null, true);
    }

    /** Its parts begin as they are added. */
    @Override
    public void begin() {}

    /** If it is {@code patient}, the service's rank will soon make a call, and is not disturbed. */
    public void send(int tag, Object base, long offset, long bytes, boolean patient) {
        Send send = Messaging.aim(new Send(context, name), base, offset, bytes, ElementType.BYTE, member, tag);
        send.urgent = !patient;
        send.patient = patient;
        add(send);
    }

    public void expectReply(int tag, Object base, long offset, long bytes) {
        add(new Receive(context, name).aim(base, offset, bytes, ElementType.BYTE, member, tag));
    }

    private void add(Transfer part) {
        context.engine.runLocked(() -> {
            context.engine.health.require(this);
            parts.add(part);
            open++;
            part.beginFor(this);
        });
    }

    /** Under the lock: adds a part that has begun, and is not over. */
    void attach(Operation part) {
        parts.add(part);
        open++;
        part.attachTo(this);
    }

    /** Says, once, that no more parts follow. */
    public ServiceCall seal() {
        context.engine.runLocked(this::partCompleted);
        return this;
    }

    @Override
    protected void partCompleted() {
        if (--open > 0) {
            return;
        }
        for (Operation part : parts) {
            if (part.failure() != null) {
                fail(part.failure());
            } else if (part.wasWithdrawn()) {
                fail(Failure.sessionClosed());
            } else if (part instanceof Receive reply && reply.bytes() < reply.length()) {
                fail(new Failure(ErrorClass.RMA_RANGE, member, refusal));
            }
        }
        parts.clear();
        complete();
    }

    /** Waits, deferring interrupts, and throws any failure. As a request, the call stays active. */
    public void join() {
        if (!isOver() || failure() != null) {
            context.gateway.run(this);
        }
    }
}
