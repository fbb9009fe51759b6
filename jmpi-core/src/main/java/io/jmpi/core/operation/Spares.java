package io.jmpi.core.operation;

import io.jmpi.Status;
import io.jmpi.core.protocol.MessageStatus;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import org.jspecify.annotations.Nullable;

/**
 * The operations that one thread reuses for its blocking calls on one context, which then allocate at most their status. One
 * that is in use, or whose call has thrown, is missing here.
 */
final class Spares {
    final Thread owner = Thread.currentThread();

    private final Context context;
    private @Nullable Send send;
    private @Nullable Receive receive;
    private @Nullable Exchange exchange;

    // Flags, since storing a reference costs a write barrier.
    private boolean hasSend;
    private boolean hasReceive;
    private boolean hasExchange;

    private MessageStatus lastStatus = MessageStatus.EMPTY;

    Spares(Context context) {
        this.context = context;
    }

    Send takeSend() {
        if (!hasSend || send == null) {
            send = new Send(context, "send");
        }
        hasSend = false;
        return send;
    }

    Receive takeReceive() {
        if (!hasReceive || receive == null) {
            receive = new Receive(context, "recv");
        }
        hasReceive = false;
        return receive;
    }

    Exchange takeExchange() {
        if (!hasExchange || exchange == null) {
            exchange = new Exchange(new Send(context, "sendrecv"), new Receive(context, "sendrecv"), false);
        }
        hasExchange = false;
        return exchange;
    }

    void giveBack(Send over) {
        over.forgetBuffer();
        hasSend = true;
    }

    Status giveBack(Receive over) {
        hasReceive = true;
        return release(over);
    }

    Status giveBack(Exchange over) {
        over.outgoing().forgetBuffer();
        hasExchange = true;
        return release(over.incoming());
    }

    private Status release(Receive over) {
        over.forgetBuffer();
        return statusOf(over.source(), over.tag(), over.count(), over.bytes());
    }

    /** A status is often the same as the last, and then allocates nothing. */
    Status statusOf(int source, int tag, long count, long bytes) {
        MessageStatus last = lastStatus;
        if (last.source() != source || last.tag() != tag || last.count() != count || last.bytes() != bytes) {
            last = new MessageStatus(source, tag, count, bytes, false);
            lastStatus = last;
        }
        return last;
    }
}
