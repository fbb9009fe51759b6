package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.MemorySegment;

/**
 * Answers the {@link ServiceCall}s of any rank, one at a time and in each sender's order. It has no thread: whoever
 * makes progress runs it, and a request wakes the helper if nobody does.
 */
public final class Service extends Operation {
    public static final int REQUEST_TAG = 0;

    /** Runs under the engine's lock, so it must be quick, and neither wait nor throw. */
    public interface Handler {
        /** The request is in the inbox. */
        void serve(Service service, int source);

        /** The body that {@link #receiveBody} asked for could not be stored. */
        void bodyFailed(int source);
    }

    private final Handler handler;
    private final Receive request;
    private final Receive body;
    private boolean awaitsBody;
    private boolean stopping;

    public Service(Context context, MemorySegment inbox, Handler handler) {
        super(context, "serve");
        this.handler = handler;
        body = new Receive(context, name);
        request = new Receive(context, name);
        request.setBuffer(inbox, 0, inbox.byteSize(), ElementType.BYTE);
        request.address(Comm.ANY_SOURCE, REQUEST_TAG, false);
    }

    @Override
    void begin() {
        reset();
        context.engine.progress.services++;
        listen();
    }

    /** Lets a request that is under way finish. */
    @Override
    void withdraw() {
        stopping = true;
        if (!awaitsBody && !request.isOver()) {
            request.withdraw();
        }
    }

    /** A transport is in mid-poll, so the handler runs later in the step. */
    @Override
    void partCompleted() {
        context.engine.progress.dueServices.add(this);
    }

    void resume() {
        if (awaitsBody) {
            awaitsBody = false;
            context.engine.progress.heldServices--;
            body.setBuffer(Memory.NOTHING, 0, 0, ElementType.BYTE);
            if (body.hasFailed()) {
                handler.bodyFailed(body.member);
            }
        } else if (request.cancelled) {
            stopping = true;
        } else if (!request.hasFailed()) {
            handler.serve(this, request.source());
        }
        if (awaitsBody) {
            context.engine.progress.heldServices++;
            body.parent = this;
            body.begin();
        } else if (stopping) {
            context.engine.progress.services--;
            complete();
        } else {
            listen();
        }
    }

    private void listen() {
        request.parent = this;
        request.begin();
    }

    /** For the handler. The memory may be read until the caller has received it. */
    public void reply(int dest, int tag, Object base, long offset, long bytes) {
        Send send = new Send(context, name);
        send.setBuffer(base, offset, bytes, MessageTypes.BYTES);
        send.address(dest, tag, false);
        send.begin();
    }

    /** For the handler. Receives a further message of the caller straight into place, before any other request. */
    public void receiveBody(int source, int tag, Object base, long offset, long bytes) {
        body.setBuffer(base, offset, bytes, ElementType.BYTE);
        body.address(source, tag, false);
        awaitsBody = true;
    }
}
