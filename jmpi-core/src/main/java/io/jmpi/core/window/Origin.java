package io.jmpi.core.window;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Buffers;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.ServiceCall;
import io.jmpi.spi.BufView;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns checked accesses into {@link Order}s, carries them out or sends them, and completes them. The monitor guards the
 * order, and keeps replies expected in the order of their requests.
 */
final class Origin {
    private static final String REFUSAL =
            "an access lay outside the memory that the target has attached, or that memory has been freed";

    private final Context context;

    private final Order order = new Order();

    Origin(Context context) {
        this.context = context;
    }

    ServiceCall newCall(String name, int target) {
        return new ServiceCall(context, name, target, REFUSAL);
    }

    /**
     * Sends {@code data}, if any, to the footprint, and fetches what was there into {@code result}, if any. Returns
     * null if the buffers are free already.
     */
    synchronized @Nullable ServiceCall access(
            String name,
            int kind,
            int operator,
            @Nullable BufView<?> data,
            @Nullable BufView<?> result,
            Target target,
            Footprint footprint) {
        ServiceCall call = target.part == null ? newCall(name, target.rank) : null;
        try {
            for (long done = 0, bytes; done < footprint.bytes(); done += bytes) {
                BufView<?> buffer = data != null ? data : result;
                if (call != null && kind <= Order.GET && buffer != null && isLong(footprint, buffer)) {
                    bytes = sendLong(call, kind, buffer, done, target, footprint);
                    continue;
                }
                order.begin(kind, operator, result != null);
                bytes = footprint.fill(order, Operators.operandBytes(operator));
                long dataBytes = data == null ? 0 : kind == Order.SWAP ? data.bytes() : bytes;
                if (data != null) {
                    Memory.read(data.base(), data.offset() + done, order.memory, order.data(), dataBytes);
                }
                if (call != null) {
                    sendPiece(call, dataBytes, result, done, bytes, target);
                } else if (target.part != null && !target.part.apply(order, baseOf(result), offsetOf(result) + done)) {
                    throw new MpiException(ErrorClass.RMA_RANGE, name, context.rank(), target.rank, REFUSAL, null);
                }
            }
        } catch (Error e) {
            context.engine.health.fatal = e; // replies match their orders by position, and one may be missing
            throw e;
        } finally {
            if (call != null) {
                track(target, call.seal());
            }
        }
        return call;
    }

    private static @Nullable Object baseOf(@Nullable BufView<?> view) {
        return view == null ? null : view.base();
    }

    private static long offsetOf(@Nullable BufView<?> view) {
        return view == null ? 0 : view.offset();
    }

    private static boolean isLong(Footprint footprint, BufView<?> buffer) {
        return footprint.runLength() > Order.MOST_DATA && !Buffers.isConfined(buffer.base());
    }

    /** Moves a whole run as one message between the buffer and the window, and returns its length. */
    private long sendLong(
            ServiceCall call, int kind, BufView<?> buffer, long done, Target target, Footprint footprint) {
        boolean put = kind == Order.PUT;
        long bytes = footprint.runLength();
        order.begin(put ? Order.LONG_PUT : Order.GET, Operators.NO_OP, !put);
        footprint.take(order, bytes);
        send(call.name, target, 0);
        if (put) {
            target.dirty = true;
            call.send(Tags.BODY, buffer.base(), buffer.offset() + done, bytes);
        } else {
            call.expectReply(Tags.REPLY, buffer.base(), buffer.offset() + done, bytes);
        }
        return bytes;
    }

    private void sendPiece(
            ServiceCall call, long dataBytes, @Nullable BufView<?> result, long done, long bytes, Target target) {
        send(call.name, target, dataBytes);
        if (result == null) {
            target.dirty = true;
        } else if (Buffers.isConfined(result.base())) {
            Object standIn = Memory.allocate(bytes);
            ServiceCall piece = newCall(call.name, target.rank);
            piece.expectReply(Tags.REPLY, standIn, 0, bytes);
            piece.seal().join();
            Memory.copy(standIn, 0, result.base(), result.offset() + done, bytes);
        } else {
            call.expectReply(Tags.REPLY, result.base(), result.offset() + done, bytes);
        }
    }

    /** Returns when the order's buffer is free again, which bounds what an origin can have in flight. */
    private void send(String name, Target target, long dataBytes) {
        ServiceCall call = newCall(name, target.rank);
        call.send(Tags.ORDER, order.memory, 0, order.data() + dataBytes);
        call.seal().join();
    }

    /** Keeps a call that has failed, for the next flush to report. */
    private static void track(Target target, ServiceCall call) {
        target.pending.add(call);
        for (ServiceCall first;
                (first = target.pending.peek()) != null && first.isOver() && first.failure() == null; ) {
            target.pending.remove();
        }
    }

    /** Sends an order that has no runs. */
    synchronized void tell(String name, Target target, int kind) {
        order.begin(kind, Operators.NO_OP, false);
        send(name, target, 0);
    }

    /** As {@link #tell}, for an order whose answer says that all earlier ones are carried out. */
    synchronized void confirm(String name, Target target, int kind) {
        try {
            tell(name, target, kind);
            ServiceCall answer = newCall(name, target.rank);
            answer.expectReply(Tags.REPLY, new byte[1], 0, 1);
            track(target, answer.seal());
            target.dirty = false;
        } catch (Error e) {
            context.engine.health.fatal = e;
            throw e;
        }
    }

    /** Completes all accesses to the targets: at the origin, and unless {@code local}, at the targets too. */
    void flush(String name, boolean local, Target... targets) {
        List<ServiceCall> calls = new ArrayList<>();
        synchronized (this) {
            for (Target target : targets) {
                if (target.dirty && !local) {
                    confirm(name, target, Order.FLUSH);
                }
                calls.addAll(target.pending);
            }
        }
        MpiException failure = null;
        for (ServiceCall call : calls) {
            try {
                call.join();
            } catch (MpiException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (!calls.isEmpty()) {
            forget(calls, targets);
        }
        VarHandle.fullFence();
        if (failure != null) {
            throw failure;
        }
    }

    /** Waits for one call, which no flush then reports again. */
    void complete(ServiceCall call, Target target) {
        try {
            call.join();
        } finally {
            synchronized (this) {
                target.pending.removeLastOccurrence(call);
            }
        }
    }

    /** Other threads may have added calls meanwhile, which stay. */
    private synchronized void forget(List<ServiceCall> calls, Target[] targets) {
        Set<ServiceCall> reported = new HashSet<>(calls);
        for (Target target : targets) {
            target.pending.removeAll(reported);
        }
    }
}
