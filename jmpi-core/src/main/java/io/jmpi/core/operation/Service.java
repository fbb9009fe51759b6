package io.jmpi.core.operation;

import io.jmpi.Comm;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.progress.Stepwise;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Answers the {@link ServiceCall}s of any rank, one at a time and in each sender's order. It has no thread: whoever
 * makes progress runs it, and a request wakes the helper if nobody does.
 */
public final class Service extends Stepwise {
    public static final int REQUEST_TAG = 0;

    /** Runs under the engine's lock, so it must be quick, and neither wait nor throw. */
    public interface Handler {
        /** A request of so many bytes is in the inbox. */
        void serve(Service service, int source, long bytes);

        /** The body that {@link #receiveBody} asked for could not be stored. */
        void bodyFailed(int source);
    }

    private final Handler handler;
    private final Receive request;
    private final Receive body;
    /** The receive that has begun, and has not been dealt with. */
    private @Nullable Receive open;

    private boolean awaitsBody;
    private boolean stopping;
    private boolean stopped;

    /** The replies that may still be reading the handler's memory. */
    private final ArrayDeque<Send> replies = new ArrayDeque<>(0);

    public Service(Context context, MemorySegment inbox, Handler handler) {
        super(context.engine, context, "serve");
        this.handler = handler;
        body = new Receive(context, name);
        request = new Receive(context, name);
        request.aim(inbox, 0, inbox.byteSize(), ElementType.BYTE, Comm.ANY_SOURCE, REQUEST_TAG);
        request.standing = true;
    }

    @Override
    protected void rewind() {}

    /** Whether a transfer holds it up, whose end must then wake the helper. */
    @Override
    public boolean needsEveryFrame() {
        return awaitsBody || stopped;
    }

    @Override
    protected boolean standsBy() {
        return !needsEveryFrame();
    }

    /** Lets a request that is under way finish. */
    @Override
    public void withdraw() {
        stopping = true;
        if (!awaitsBody && !request.isOver()) {
            request.withdraw();
        }
    }

    @Override
    protected @Nullable Operation advance() {
        while (!stopped && (open == null || open.isOver())) {
            if (awaitsBody) {
                awaitsBody = false;
                body.setBuffer(Memory.NOTHING, 0, 0, ElementType.BYTE);
                if (body.failure() != null) {
                    handler.bodyFailed(body.awaitedMember());
                }
            } else if (request.cancelled() || space.whyNoMessages() != null) {
                stopping = true;
            } else if (open != null && request.failure() == null) {
                handler.serve(this, request.source(), request.bytes());
            }
            stopped = stopping && !awaitsBody;
            if (!stopped) {
                open = awaitsBody ? body : request;
                open.begin();
            }
        }
        return stopped ? oldestReply() : open;
    }

    private @Nullable Send oldestReply() {
        while (!replies.isEmpty() && replies.getFirst().isOver()) {
            replies.removeFirst();
        }
        return replies.peekFirst();
    }

    /** For the handler. The memory may be read until the caller has received it, and the service ends no sooner. */
    public void reply(int dest, int tag, Object base, long offset, long bytes) {
        Send send = Messaging.aim(new Send(space, name), base, offset, bytes, ElementType.BYTE, dest, tag);
        send.begin();
        if (!send.isOver()) {
            replies.removeIf(Send::isOver);
            replies.addLast(send);
        }
    }

    /** For the handler. Receives a further message of the caller straight into place, before any other request. */
    public void receiveBody(int source, int tag, Object base, long offset, long bytes) {
        body.aim(base, offset, bytes, ElementType.BYTE, source, tag);
        awaitsBody = true;
    }
}
