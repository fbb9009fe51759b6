package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.datatype.ElementType;
import java.util.ArrayList;
import java.util.List;

/**
 * Messages to and from one rank's {@link Service}, as one operation. It is over once it is sealed and all of them are.
 * A service refuses a request by sending a reply that is too short.
 */
public final class ServiceCall extends Operation {
    private final int member;
    private final String refusal;
    private final List<Transfer> parts = new ArrayList<>(0);

    /** The unfinished parts, and one more until the call is sealed. */
    private int open = 1;

    /** {@code refusal} says what a short reply means. */
    public ServiceCall(Context context, String name, int member, String refusal) {
        super(context, name);
        this.member = member;
        this.refusal = refusal;
        reset();
    }

    /** Its parts begin as they are added. */
    @Override
    void begin() {}

    public void send(int tag, Object base, long offset, long bytes) {
        Send send = new Send(context, name);
        send.setBuffer(base, offset, bytes, MessageTypes.BYTES);
        send.address(member, tag, false);
        add(send);
    }

    public void expectReply(int tag, Object base, long offset, long bytes) {
        Receive receive = new Receive(context, name);
        receive.setBuffer(base, offset, bytes, ElementType.BYTE);
        receive.address(member, tag, false);
        add(receive);
    }

    private void add(Transfer part) {
        Engine engine = context.engine;
        engine.lock.lock();
        try {
            engine.checkHealthy(this);
            parts.add(part);
            open++;
            part.parent = this;
            part.begin();
            engine.exit();
        } catch (RuntimeException e) {
            engine.exit();
            throw e;
        } catch (Error e) {
            engine.fatal = e;
            engine.exit();
            throw e;
        }
    }

    /** Says, once, that no more parts follow. */
    public ServiceCall seal() {
        Engine engine = context.engine;
        engine.lock.lock();
        try {
            partCompleted();
            engine.lock.unlock();
        } catch (Error e) {
            engine.fatal = e;
            engine.exit();
            throw e;
        }
        return this;
    }

    @Override
    void partCompleted() {
        if (--open > 0) {
            return;
        }
        for (Transfer part : parts) {
            if (part.failure != null) {
                fail(part.failure);
            } else if (part.cancelled) {
                fail(Failure.sessionClosed());
            } else if (part instanceof Receive reply && reply.bytes() < reply.bytes) {
                fail(new Failure(ErrorClass.RMA_RANGE, member, refusal));
            }
        }
        parts.clear();
        complete();
    }

    /** Waits, deferring interrupts, and throws any failure. As a request, the call stays active. */
    public void join() {
        Tracer tracer = context.engine.tracer;
        if (tracer != null && tracer.wants() && !isOver()) {
            tracer.join(this);
            return;
        }
        if (!isOver()) {
            context.engine.await(this, false, Waiter.FOREVER);
        }
        if (failure != null) {
            throw exception(failure);
        }
    }
}
