package io.jmpi.core.operation;

import io.jmpi.Comm;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.progress.Stepwise;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.MemorySegment;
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
        return awaitsBody;
    }

    @Override
    protected boolean standsBy() {
        return !awaitsBody;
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
        while (open == null || open.isOver()) {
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
            if (stopping && !awaitsBody) {
                return null;
            }
            open = awaitsBody ? body : request;
            open.begin();
        }
        return open;
    }

    /** For the handler. The memory may be read until the caller has received it. */
    public void reply(int dest, int tag, Object base, long offset, long bytes) {
        Send send = Messaging.aim(new Send(space, name), base, offset, bytes, ElementType.BYTE, dest, tag);
        send.begin();
    }

    /** For the handler. Receives a further message of the caller straight into place, before any other request. */
    public void receiveBody(int source, int tag, Object base, long offset, long bytes) {
        body.aim(base, offset, bytes, ElementType.BYTE, source, tag);
        awaitsBody = true;
    }
}
