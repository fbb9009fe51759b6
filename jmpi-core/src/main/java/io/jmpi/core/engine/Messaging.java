package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.Status;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.schedule.Step;
import io.jmpi.core.transport.Effort;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;

/**
 * Point-to-point operations on checked arguments. The hot ones take a buffer as its parts, so that the caller's view
 * object does not escape.
 */
public final class Messaging {
    /** Enough to read through a full ring. */
    private static final int STEPS_FOR_CREDIT = 10;

    private Messaging() {}

    public static void send(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        Engine engine = context.engine;
        engine.lock.lock();
        try {
            if (!trySendWhole(context, base, offset, bytes, type, dest, tag)) {
                sendAndWait(context, base, offset, bytes, type, dest, tag);
            }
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

    private static boolean trySendWhole(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        Engine engine = context.engine;
        return dest != Comm.PROC_NULL
                && engine.checks == null // they see only a send that has an operation
                && engine.isHealthy()
                && engine.outbound.trySendWhole(
                        context.peerOf(dest),
                        context.envelopeFor(dest, tag, false),
                        type.signature(),
                        base,
                        offset,
                        bytes);
    }

    private static void sendAndWait(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        collectCredit(context, dest, bytes);
        Send send = context.spareSend.borrowed ? new Send(context, "send") : context.spareSend;
        send.borrowed = true;
        send.setBuffer(base, offset, bytes, type.signature());
        send.address(dest, tag, false);
        try {
            context.engine.runToEnd(send);
        } finally {
            giveBack(send);
        }
    }

    /** A rank that only sends never polls, so the credit that it lacks may be waiting to be read. */
    private static void collectCredit(Context context, int dest, long bytes) {
        Engine engine = context.engine;
        for (int steps = 0; steps < STEPS_FOR_CREDIT && dest != Comm.PROC_NULL && engine.isHealthy(); steps++) {
            if (!engine.outbound.lacksCredit(context.peerOf(dest), bytes)
                    || engine.progress.step(Effort.PASSING) == 0) {
                return;
            }
        }
    }

    private static void giveBack(Transfer spare) {
        if (spare.isOver()) {
            spare.forgetBuffer();
            spare.borrowed = false;
        }
    }

    public static Operation isend(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        Engine engine = context.engine;
        engine.lock.lock();
        try {
            Operation send = trySendWhole(context, base, offset, bytes, type, dest, tag)
                    ? new Sent(context)
                    : startSend(context, base, offset, bytes, type, dest, tag);
            engine.exit();
            return send;
        } catch (RuntimeException e) {
            engine.exit();
            throw e;
        } catch (Error e) {
            engine.fatal = e;
            engine.exit();
            throw e;
        }
    }

    private static Send startSend(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        collectCredit(context, dest, bytes);
        Send send = new Send(context, "isend");
        send.setBuffer(base, offset, bytes, type.signature());
        send.address(dest, tag, false);
        send.handOut();
        context.engine.checkHealthy(send);
        send.begin();
        return send;
    }

    public static Status receive(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        Engine engine = context.engine;
        engine.lock.lock();
        try {
            int taken = tryReceiveWhole(context, base, offset, bytes, type, source, tag);
            Status status = taken == DirectReceive.NOT_TAKEN
                    ? receiveAndWait(context, base, offset, bytes, type, source, tag)
                    : statusOf(context, source, tag, taken >> type.shift(), taken);
            engine.exit();
            return status;
        } catch (RuntimeException e) {
            engine.exit();
            throw e;
        } catch (Error e) {
            engine.fatal = e;
            engine.exit();
            throw e;
        }
    }

    private static int tryReceiveWhole(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        Engine engine = context.engine;
        if ((source | tag) < 0
                || type.size() != 1L << type.shift()
                || !base.getClass().isArray()
                || engine.checks != null
                || !engine.isHealthy()) {
            return DirectReceive.NOT_TAKEN;
        }
        return DirectReceive.attempt(
                engine, context.peerOf(source), context.ownEnvelope(tag, false), type.code(), base, offset, bytes);
    }

    private static Status statusOf(Context context, int source, int tag, long count, long bytes) {
        MessageStatus last = context.lastStatus;
        if (last.source() != source || last.tag() != tag || last.count() != count || last.bytes() != bytes) {
            last = new MessageStatus(source, tag, count, bytes, false);
            context.lastStatus = last;
        }
        return last;
    }

    private static Status receiveAndWait(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        if (context.spareReceive.borrowed) {
            Receive own = newReceive(context, "recv", base, offset, bytes, type, source, tag);
            context.engine.runToEnd(own);
            return own;
        }
        Receive receive = context.spareReceive;
        receive.borrowed = true;
        receive.setBuffer(base, offset, bytes, type);
        receive.address(source, tag, false);
        try {
            context.engine.runToEnd(receive);
            return new MessageStatus(
                    receive.source(), receive.tag(), receive.count(), receive.bytes(), receive.cancelled);
        } finally {
            giveBack(receive);
        }
    }

    public static Operation irecv(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        Engine engine = context.engine;
        Receive receive = newReceive(context, "irecv", base, offset, bytes, type, source, tag);
        receive.handOut();
        if (engine.checks == null && engine.tracer == null && source != Comm.PROC_NULL && tryJoinPosted(receive)) {
            return receive;
        }
        return engine.start(receive);
    }

    /** A small receive that only joins others changes nothing for the helper, and so needs no hand-over. */
    private static boolean tryJoinPosted(Receive receive) {
        Engine engine = receive.context.engine;
        Matcher matcher = engine.matcher;
        if (!engine.progress.watchesSmallReceives()) {
            return false;
        }
        engine.lock.lock();
        try {
            boolean joins = engine.progress.watchesSmallReceives()
                    && engine.isHealthy()
                    && matcher.oldestUnmatched() == null
                    && !matcher.isLarge(receive);
            if (joins) {
                receive.clear();
                matcher.post(receive);
            }
            engine.lock.unlock();
            return joins;
        } catch (Error e) {
            engine.fatal = e;
            engine.exit();
            throw e;
        }
    }

    private static Receive newReceive(
            Context context,
            String name,
            Object base,
            long offset,
            long bytes,
            ElementType<?> type,
            int from,
            int tag) {
        Receive receive = new Receive(context, name);
        receive.setBuffer(base, offset, bytes, type);
        receive.address(from, tag, false);
        return receive;
    }

    // The rest only prepare an operation: the engine starts or runs it.

    public static Operation prepareSend(
            Context context, String name, BufView<?> data, int dest, int tag, boolean synchronous) {
        Send send = new Send(context, name);
        send.setBuffer(data.base(), data.offset(), data.bytes(), data.type().signature());
        send.address(dest, tag, false);
        send.protocol = synchronous ? Step.Protocol.SYNCHRONOUS : Step.Protocol.STANDARD;
        return send;
    }

    public static Operation prepareReceive(Context context, String name, BufView<?> data, int source, int tag) {
        return newReceive(context, name, data.base(), data.offset(), data.bytes(), data.type(), source, tag);
    }

    public static Operation prepareReceive(Probe claim, BufView<?> data) {
        Receive receive = new ClaimedReceive(claim);
        receive.setBuffer(data.base(), data.offset(), data.bytes(), data.type());
        return receive;
    }

    public static Probe prepareProbe(Context context, String name, int source, int tag, boolean claims) {
        Probe probe = new Probe(context, name, source, tag, claims);
        if (context.engine.checks != null) {
            probe.origin = CallSite.here().line();
        }
        return probe;
    }

    /** Joins a prepared send and receive. If {@code inPlace}, the send goes out of a copy of the receive's buffer. */
    public static Operation prepareExchange(Operation send, Operation receive, boolean inPlace) {
        Send outgoing = (Send) send;
        if (inPlace) {
            outgoing.setBuffer(Memory.allocate(outgoing.bytes), 0, outgoing.bytes, outgoing.signature);
        }
        return new Exchange(outgoing, (Receive) receive, inPlace);
    }

    /** A send that was over before its request was made. */
    private static final class Sent extends Operation {
        Sent(Context context) {
            super(context, "isend");
            begin();
        }

        @Override
        void begin() {
            activate();
            complete();
        }
    }
}
