package io.jmpi.core.window;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Buffers;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.RemoteWindow;
import io.jmpi.core.operation.ServiceCall;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns checked accesses into {@link Order}s, carries them out or sends them, or else leaves them to RDMA, and completes them.
 * The monitor guards the order, and keeps replies expected in the order of their requests.
 */
final class Origin {
    private static final String REFUSAL =
            "an access lay outside the memory that the target has attached, or that memory has been freed";

    /**
     * Over sockets the target's processor serves RDMA too, but its waiting thread sees no frame and so falls asleep. From
     * this length on, the two copies that RDMA saves outweigh waking its helper.
     */
    private static final long LEAST_REMOTE_ON_SOCKETS = 256 << 10;

    private final Context context;
    private final @Nullable RemoteWindow remote;

    private final Order order = new Order();
    private final Batches batches = new Batches();

    // The batches that are on their way to a fence.
    private final List<Target> riders = new ArrayList<>();
    private final List<OperationRequest> rides = new ArrayList<>();

    /** How soon an access must be carried out. */
    enum Urgency {
        /** The program may wait for it. */
        AT_ONCE,
        /** By the call that completes it. A long one starts now, and moves while the target computes. */
        BY_COMPLETION,
        /** The same, but that call is a fence, to which the target comes too. */
        BY_FENCE
    }

    Origin(Context context, @Nullable RemoteWindow remote) {
        this.remote = remote;
        this.context = context;
    }

    ServiceCall newCall(String name, int target) {
        return new ServiceCall(context, name, target, REFUSAL);
    }

    MpiException refusal(String name, int target) {
        return new MpiException(ErrorClass.RMA_RANGE, name, context.rank(), target, REFUSAL, null);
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
            Footprint footprint,
            Urgency urgency) {
        // Inside a host a helper has no core of its own, so it gains nothing by starting before the target's fence.
        boolean patient =
                urgency == Urgency.BY_FENCE && target.isNear && (result == null || !Buffers.isConfined(result.base()));
        BufView<?> buffer = data != null ? data : result;
        long leastRemote = buffer == null ? Long.MAX_VALUE : leastRemoteRun(kind, buffer, target, footprint);
        boolean isShort = result == null && footprint.bytes() <= Order.MOST_DATA && footprint.bytes() < leastRemote;
        ServiceCall call = target.part == null && !isShort ? newCall(name, target.rank) : null;
        try {
            for (long done = 0, bytes; done < footprint.bytes(); done += bytes) {
                bytes = footprint.runLength();
                if (call != null
                        && buffer != null
                        && bytes >= leastRemote
                        && startRemote(call, kind, buffer, done, target, footprint)) {
                    continue;
                }
                if (call != null && kind <= Order.GET && buffer != null && isLong(footprint, buffer)) {
                    bytes = sendLong(call, kind, buffer, done, target, footprint, patient);
                    continue;
                }
                order.begin(kind, operator, result != null);
                bytes = footprint.fill(order, Operators.operandBytes(operator));
                long dataBytes = data == null ? 0 : kind == Order.SWAP ? data.bytes() : bytes;
                if (data != null) {
                    Memory.read(data.base(), data.offset() + done, order.memory, order.data(), dataBytes);
                }
                order.end(dataBytes);
                if (target.part != null) {
                    if (!target.part.apply(order, baseOf(result), offsetOf(result) + done)) {
                        throw refusal(name, target.rank);
                    }
                } else if (call != null && result != null) {
                    send(name, target, patient);
                    expect(call, result, done, bytes, target);
                } else if (urgency == Urgency.AT_ONCE
                        || order.bytes() > Batches.LONGEST_ORDER
                        || !batches.add(target, order)) {
                    target.dirty = true;
                    send(name, target, patient);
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

    /**
     * The shortest run of the access that goes by RDMA. Short puts share a message with the call that completes them, and
     * the short runs of a datatype share an order.
     */
    private long leastRemoteRun(int kind, BufView<?> buffer, Target target, Footprint footprint) {
        if (remote == null
                || kind > Order.GET
                || target.shareId == RemoteWindow.NOT_SHARED
                || Buffers.isConfined(buffer.base())) {
            return Long.MAX_VALUE;
        } else if (!remote.isDevice()) {
            return LEAST_REMOTE_ON_SOCKETS;
        }
        return kind == Order.GET && footprint.runLength() == footprint.bytes() ? 1 : Batches.LONGEST_ORDER;
    }

    /** Moves the next run by RDMA, or returns false. A put is in the target's memory when the call ends, and so needs no flush. */
    private boolean startRemote(
            ServiceCall call, int kind, BufView<?> buffer, long done, Target target, Footprint footprint) {
        long bytes = footprint.runLength();
        boolean started = remote != null
                && remote.tryAccess(
                        call,
                        target.shareId,
                        kind == Order.PUT,
                        buffer.base(),
                        buffer.offset() + done,
                        footprint.runStart(),
                        bytes);
        if (started) {
            footprint.advance(bytes);
        }
        return started;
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
            ServiceCall call,
            int kind,
            BufView<?> buffer,
            long done,
            Target target,
            Footprint footprint,
            boolean patient) {
        boolean put = kind == Order.PUT;
        long bytes = footprint.runLength();
        order.begin(put ? Order.LONG_PUT : Order.GET, Operators.NO_OP, !put);
        footprint.take(order, bytes);
        order.end(0);
        send(call.name, target, patient);
        if (put) {
            target.dirty = true;
            call.send(Tags.BODY, buffer.base(), buffer.offset() + done, bytes, patient);
        } else {
            call.expectReply(Tags.REPLY, buffer.base(), buffer.offset() + done, bytes);
        }
        return bytes;
    }

    private void expect(ServiceCall call, BufView<?> result, long done, long bytes, Target target) {
        if (Buffers.isConfined(result.base())) {
            Object standIn = Memory.allocate(bytes);
            ServiceCall piece = newCall(call.name, target.rank);
            piece.expectReply(Tags.REPLY, standIn, 0, bytes);
            piece.seal().join();
            Memory.copy(standIn, 0, result.base(), result.offset() + done, bytes);
        } else {
            call.expectReply(Tags.REPLY, result.base(), result.offset() + done, bytes);
        }
    }

    /** Sends the order, after those that were held back. */
    private void send(String name, Target target, boolean patient) {
        boolean added = target.batch != null && batches.add(target, order);
        sendBatch(name, target, patient);
        if (!added) {
            send(name, target, order.memory, order.bytes(), patient);
        }
    }

    private void sendBatch(String name, Target target, boolean patient) {
        long[] batch = target.batch;
        if (batch != null) {
            target.dirty = true;
            try {
                send(name, target, batch, target.batchBytes, patient);
            } finally {
                batches.clear(target);
            }
        }
    }

    /** Returns when the buffer is free again, which bounds what an origin can have in flight. */
    private void send(String name, Target target, Object orders, long bytes, boolean patient) {
        ServiceCall call = newCall(name, target.rank);
        call.send(Tags.ORDER, orders, 0, bytes, patient);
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
        tell(name, target, kind, false);
    }

    private void tell(String name, Target target, int kind, boolean patient) {
        order.begin(kind, Operators.NO_OP, false);
        order.end(0);
        send(name, target, patient);
    }

    /** As {@link #tell}, for an order whose answer says that all earlier ones are carried out. */
    synchronized void confirm(String name, Target target, int kind) {
        confirm(name, target, kind, false);
    }

    private void confirm(String name, Target target, int kind, boolean patient) {
        try {
            tell(name, target, kind, patient);
            ServiceCall answer = newCall(name, target.rank);
            answer.expectReply(Tags.REPLY, new byte[1], 0, 1);
            track(target, answer.seal());
            target.dirty = false;
        } catch (Error e) {
            context.engine.health.fatal = e;
            throw e;
        }
    }

    /** Whether some write to the target may not have been carried out yet. */
    synchronized boolean hasWritesFor(Target target) {
        return target.dirty || target.batch != null || !target.pending.isEmpty();
    }

    /** Completes all accesses to the targets: at the origin, and unless {@code local}, at the targets too. */
    void flush(String name, boolean local, Target... targets) {
        List<ServiceCall> calls = new ArrayList<>();
        synchronized (this) {
            for (Target target : targets) {
                if (local) {
                    sendBatch(name, target, false);
                } else if (target.dirty || target.batch != null) {
                    confirm(name, target, Order.FLUSH);
                }
                calls.addAll(target.pending);
            }
        }
        join(calls, targets);
    }

    /** Completes the calls that are under way at the origin, and leaves what is held back for the order that follows. */
    void drain(Target... targets) {
        List<ServiceCall> calls = new ArrayList<>();
        synchronized (this) {
            for (Target target : targets) {
                if (!target.pending.isEmpty()) {
                    calls.addAll(target.pending);
                }
            }
        }
        join(calls, targets);
    }

    /** Completes all accesses but the batches that no order has gone before, which can ride with the {@link Fence}. */
    void flushForFence(Target[] targets) {
        synchronized (this) {
            for (Target target : targets) {
                if (target.dirty) {
                    confirm("fence", target, Order.FLUSH, target.isNear);
                }
            }
        }
        drain(targets);
    }

    /** Sends those, and marks their targets with 1. */
    synchronized void startBatches(Target[] targets, int[] marks) {
        for (Target target : targets) {
            long[] batch = target.batch;
            if (batch != null) {
                rides.add(context.gateway.isend(
                        context, batch, 0, target.batchBytes, ElementType.BYTE, target.rank, Tags.BATCH));
                riders.add(target);
                marks[target.rank] = 1;
            }
        }
    }
    /** Once their targets receive them, or the fence has failed. */
    synchronized void finishBatches(boolean received) {
        try {
            for (int i = 0; received && i < rides.size(); i++) {
                rides.get(i).finish();
            }
        } finally {
            for (Target rider : riders) {
                batches.clear(rider);
            }
            rides.clear();
            riders.clear();
        }
    }

    private void join(List<ServiceCall> calls, Target[] targets) {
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
