package io.jmpi.core.operation;

import io.jmpi.Status;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.ClaimedReceive;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Probe;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;

/**
 * Point-to-point operations on checked arguments. The hot ones take a buffer as its parts, so that the caller's view
 * object does not escape.
 */
public final class Messaging {
    private Messaging() {}

    public static Status exchange(
            Context context, BufView<?> from, int dest, int sendTag, BufView<?> into, int source, int recvTag) {
        Spares spares = context.spares();
        Exchange both = spares.takeExchange();
        aim(both.outgoing(), from.base(), from.offset(), from.bytes(), from.type(), dest, sendTag);
        both.incoming().aim(into.base(), into.offset(), into.bytes(), into.type(), source, recvTag);
        context.gateway.run(both);
        return spares.giveBack(both);
    }

    // The rest only prepare an operation, which a context then starts or runs.

    public static Send aim(Send send, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        send.setBuffer(base, offset, bytes, type.signature());
        send.address(dest, tag, false);
        return send;
    }

    public static Send prepareSend(
            Context context, String name, BufView<?> data, int dest, int tag, boolean synchronous) {
        Send send = new Send(context, name);
        send.synchronous = synchronous;
        return aim(send, data.base(), data.offset(), data.bytes(), data.type(), dest, tag);
    }

    public static Receive prepareReceive(Context context, String name, BufView<?> data, int source, int tag) {
        return new Receive(context, name).aim(data.base(), data.offset(), data.bytes(), data.type(), source, tag);
    }

    public static Receive prepareReceive(Probe claim, BufView<?> data) {
        Receive receive = new ClaimedReceive(claim);
        receive.setBuffer(data.base(), data.offset(), data.bytes(), data.type());
        return receive;
    }

    /** Joins a prepared send and receive. If {@code inPlace}, the send goes out of a copy of the receive's buffer. */
    public static Operation prepareExchange(Send send, Receive receive, boolean inPlace) {
        if (inPlace) {
            send.setBuffer(Memory.allocate(send.length()), 0, send.length(), send.signature());
        }
        return new Exchange(send, receive, inPlace);
    }

    /** Makes some progress, and tells whether the probe then finds its message. */
    public static boolean tryProbe(Probe probe) {
        Engine engine = Context.of(probe).engine;
        boolean over = engine.locked(() -> {
            engine.pollLocked(probe);
            return probe.look();
        });
        engine.report(probe);
        return over;
    }
}
