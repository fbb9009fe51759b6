package io.jmpi.core.operation;

import io.jmpi.Status;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.protocol.StatusCache;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The operations that one thread reuses on one context, so that a message allocates at most its request and its status. One
 * that is in use, or whose call has thrown, is missing here.
 */
final class Spares {
    /** They take 45 KB. */
    private static final int MOST_IDLE = 256;

    final Thread owner = Thread.currentThread();
    final StatusCache statuses = new StatusCache();

    private final Context context;
    private @Nullable Send send;
    private @Nullable Receive receive;
    private @Nullable Exchange exchange;

    // Flags, since storing a reference costs a write barrier.
    private boolean hasSend;
    private boolean hasReceive;
    private boolean hasExchange;

    /** A stack of receives for requests. */
    private Receive[] idle = new Receive[4];

    private int idleCount;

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

    Receive lend() {
        return idleCount > 0 ? idle[--idleCount] : new Receive(context, "irecv");
    }

    void giveBack(Send over) {
        over.forgetBuffer();
        hasSend = true;
    }

    Status giveBack(Receive over) {
        hasReceive = true;
        return over.retire(statuses);
    }

    Status giveBack(Exchange over) {
        over.outgoing().forgetBuffer();
        hasExchange = true;
        return over.incoming().retire(statuses);
    }

    /** For one that is retired, and that no other thread can know of. */
    void takeBack(Receive lent) {
        if (idleCount == idle.length) {
            if (idleCount == MOST_IDLE) {
                return;
            }
            idle = Arrays.copyOf(idle, 4 * idleCount);
        }
        idle[idleCount++] = lent;
    }
}
