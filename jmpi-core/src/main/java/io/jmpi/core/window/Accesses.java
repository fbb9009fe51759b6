package io.jmpi.core.window;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Window;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.RemoteWindow;
import io.jmpi.core.operation.ServiceCall;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.Runs;
import io.jmpi.spi.BufView;
import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls of a window that move data: they check their arguments, and copy at once where they can. */
abstract class Accesses implements Window {
    final Checks check;
    final Origin origin;
    final Epochs epochs;

    /** The calls that have no request and no result to wait for. */
    private static final Set<String> UNAWAITED = Set.of("put", "get", "accumulate");

    Accesses(Communicator comm, Target[] targets, boolean served, @Nullable RemoteWindow remote) {
        check = new Checks(comm.rank(), targets);
        origin = new Origin(comm.membership().context(), remote);
        epochs = new Epochs(comm, check, targets, origin, served);
    }

    @Override
    public final void put(Buf<?> data, int target, long displacement) {
        if (!copied("put", data, true, target, displacement)) {
            put("put", data, target, displacement, 0, null);
        }
    }

    @Override
    public final void get(Buf<?> result, int target, long displacement) {
        if (!copied("get", result, false, target, displacement)) {
            get("get", result, target, displacement, 0, null);
        }
    }

    /** The short way between a primitive array and shared memory. It lets no view escape, and so allocates nothing. */
    private boolean copied(String name, @Nullable Buf<?> buffer, boolean put, int rank, long displacement) {
        if (!(buffer instanceof BufView<?> view) || rank == Comm.PROC_NULL) {
            return false;
        }
        Target target = epochs.accessible(name, rank);
        MemorySegment memory = target.memory;
        Object base = view.base();
        long bytes = view.bytes();
        if (memory == null || bytes == 0 || view.type().isDerived()) {
            return false;
        }
        long start = check.start(name, target, displacement, 0, bytes);
        if (Memory.isOneWord(base, view.offset(), bytes)) {
            if (put) {
                memory.set(ValueLayout.JAVA_LONG_UNALIGNED, start, Memory.readWord(base, view.offset()));
            } else {
                Memory.writeWord(memory.get(ValueLayout.JAVA_LONG_UNALIGNED, start), base, view.offset());
            }
            return true;
        }
        check.view(name, view, !put);
        if (put) {
            Memory.read(base, view.offset(), memory, start, bytes);
        } else {
            Memory.write(memory, start, base, view.offset(), bytes);
        }
        return true;
    }

    @Override
    public final void put(Buf<?> data, int target, long displacement, long count, Datatype<?> type) {
        put("put", data, target, displacement, count, type);
    }

    @Override
    public final void get(Buf<?> result, int target, long displacement, long count, Datatype<?> type) {
        get("get", result, target, displacement, count, type);
    }

    @Override
    public final <A> void accumulate(Buf<A> data, Op<? super A> op, int target, long displacement) {
        accumulate("accumulate", data, op, target, displacement, 0, null);
    }

    @Override
    public final <A> void accumulate(
            Buf<A> data, Op<? super A> op, int target, long displacement, long count, Datatype<?> type) {
        accumulate("accumulate", data, op, target, displacement, count, type);
    }

    @Override
    public final <A> void getAccumulate(
            @Nullable Buf<A> data, Buf<A> result, Op<? super A> op, int target, long displacement) {
        fetch("getAccumulate", data, result, op, target, displacement, 0, null);
    }

    @Override
    public final <A> void getAccumulate(
            @Nullable Buf<A> data,
            Buf<A> result,
            Op<? super A> op,
            int target,
            long displacement,
            long count,
            Datatype<?> type) {
        fetch("getAccumulate", data, result, op, target, displacement, count, type);
    }

    @Override
    public final <A> void fetchAndOp(
            @Nullable Buf<A> data, Buf<A> result, Op<? super A> op, int target, long displacement) {
        single("fetchAndOp", result, true);
        fetch("fetchAndOp", data, result, op, target, displacement, 0, null);
    }

    @Override
    public final <A> void compareAndSwap(Buf<A> value, Buf<A> expected, Buf<A> result, int target, long displacement) {
        swap("compareAndSwap", value, expected, result, target, displacement);
    }

    @Override
    public final long fetchAndOpLong(long value, Op<? super long[]> op, int target, long displacement) {
        String name = "fetchAndOpLong";
        long[] old = new long[1];
        finish(name, fetch(name, Buf.of(new long[] {value}), Buf.of(old), op, target, displacement, 0, null), target);
        return old[0];
    }

    @Override
    public final long compareAndSwapLong(long value, long expected, int target, long displacement) {
        String name = "compareAndSwapLong";
        long[] old = new long[1];
        Buf<long[]> wanted = Buf.of(new long[] {expected});
        finish(name, swap(name, Buf.of(new long[] {value}), wanted, Buf.of(old), target, displacement), target);
        return old[0];
    }

    @Override
    public final Request rput(Buf<?> data, int target, long displacement) {
        return request("rput", put("rput", data, target, displacement, 0, null));
    }

    @Override
    public final Request rput(Buf<?> data, int target, long displacement, long count, Datatype<?> type) {
        return request("rput", put("rput", data, target, displacement, count, type));
    }

    @Override
    public final Request rget(Buf<?> result, int target, long displacement) {
        return request("rget", get("rget", result, target, displacement, 0, null));
    }

    @Override
    public final Request rget(Buf<?> result, int target, long displacement, long count, Datatype<?> type) {
        return request("rget", get("rget", result, target, displacement, count, type));
    }

    @Override
    public final <A> Request raccumulate(Buf<A> data, Op<? super A> op, int target, long displacement) {
        return request("raccumulate", accumulate("raccumulate", data, op, target, displacement, 0, null));
    }

    @Override
    public final <A> Request raccumulate(
            Buf<A> data, Op<? super A> op, int target, long displacement, long count, Datatype<?> type) {
        return request("raccumulate", accumulate("raccumulate", data, op, target, displacement, count, type));
    }

    @Override
    public final <A> Request rgetAccumulate(
            @Nullable Buf<A> data, Buf<A> result, Op<? super A> op, int target, long displacement) {
        return request("rgetAccumulate", fetch("rgetAccumulate", data, result, op, target, displacement, 0, null));
    }

    @Override
    public final <A> Request rgetAccumulate(
            @Nullable Buf<A> data,
            Buf<A> result,
            Op<? super A> op,
            int target,
            long displacement,
            long count,
            Datatype<?> type) {
        return request("rgetAccumulate", fetch("rgetAccumulate", data, result, op, target, displacement, count, type));
    }

    private Request request(String name, @Nullable ServiceCall call) {
        return (call != null ? call : origin.newCall(name, Comm.PROC_NULL).seal()).request;
    }

    private void finish(String name, @Nullable ServiceCall call, int target) {
        if (call != null) {
            origin.complete(call, check.target(name, target));
        }
    }

    // Below, a null type stands for the buffer's own count and type, and a null call for one that is over.

    private @Nullable ServiceCall put(
            String name, Buf<?> data, int target, long displacement, long count, @Nullable Datatype<?> type) {
        BufView<?> from = check.view(name, data, false);
        Footprint footprint = footprint(name, from, count, type);
        return access(name, Order.PUT, Operators.REPLACE, from, null, target, displacement, footprint);
    }

    private @Nullable ServiceCall get(
            String name, Buf<?> result, int target, long displacement, long count, @Nullable Datatype<?> type) {
        BufView<?> into = check.view(name, result, true);
        Footprint footprint = footprint(name, into, count, type);
        return access(name, Order.GET, Operators.NO_OP, null, into, target, displacement, footprint);
    }

    private @Nullable ServiceCall accumulate(
            String name, Buf<?> data, Op<?> op, int target, long displacement, long count, @Nullable Datatype<?> type) {
        BufView<?> from = check.view(name, data, false);
        Footprint footprint = footprint(name, from, count, type);
        return access(
                name, Order.UPDATE, operator(name, op, from, footprint), from, null, target, displacement, footprint);
    }

    private @Nullable ServiceCall fetch(
            String name,
            @Nullable Buf<?> data,
            Buf<?> result,
            Op<?> op,
            int target,
            long displacement,
            long count,
            @Nullable Datatype<?> type) {
        BufView<?> into = check.view(name, result, true);
        BufView<?> from = NO_OP.equals(op) ? null : check.view(name, data, false);
        check.disjoint(name, from, into);
        BufView<?> model = from != null ? from : into;
        Footprint footprint = footprint(name, model, count, type);
        return access(
                name, Order.UPDATE, operator(name, op, model, footprint), from, into, target, displacement, footprint);
    }

    private @Nullable ServiceCall swap(
            String name, Buf<?> value, Buf<?> expected, Buf<?> result, int target, long displacement) {
        BufView<?> into = single(name, result, true);
        long size = into.bytes();
        BufView<?> pair = new BufView<>(new long[2], 0, 2 * size, ElementType.BYTE);
        long at = 0;
        for (BufView<?> each : new BufView<?>[] {single(name, value, false), single(name, expected, false)}) {
            if (each.type().isDerived() || !each.type().equals(into.type())) {
                throw check.error(ErrorClass.TYPE, name, -1, "the three buffers must hold one primitive type");
            }
            check.disjoint(name, each, into);
            Memory.copy(each.base(), each.offset(), pair.base(), at, size);
            at += size;
        }
        return access(
                name, Order.SWAP, Operators.NO_OP, pair, into, target, displacement, new Footprint(1, into.type()));
    }

    private BufView<?> single(String name, Buf<?> buffer, boolean written) {
        BufView<?> view = check.view(name, buffer, written);
        if (view.count() != 1) {
            throw check.error(ErrorClass.COUNT, name, -1, "a buffer holds " + view.count() + " elements, not one");
        }
        return view;
    }

    private Footprint footprint(String name, BufView<?> buffer, long count, @Nullable Datatype<?> type) {
        try {
            if (count >= 0) {
                return type == null ? new Footprint(buffer.count(), buffer.type()) : new Footprint(count, type);
            }
        } catch (ArithmeticException e) {
            // Refused below, as a negative count is.
        }
        throw check.error(ErrorClass.COUNT, name, -1, "the target cannot hold " + count + " elements of " + type);
    }

    private int operator(String name, Op<?> op, BufView<?> data, Footprint footprint) {
        int operator = Operators.code(op, footprint.type);
        if (operator == Operators.UNDEFINED) {
            String detail = op instanceof PredefinedOp
                    ? op + " is not defined on " + footprint.type
                    : "a window takes only predefined operators";
            throw check.error(ErrorClass.OP, name, -1, detail);
        }
        if (operator >= 0
                && (!matches(data, footprint)
                        || !Reduction.treatsAlike(op, data.type(), footprint.type)
                        || data.bytes() % Operators.operandBytes(operator) != 0)) {
            throw misfit(name, data, footprint);
        }
        return operator;
    }

    private static boolean matches(BufView<?> buffer, Footprint footprint) {
        return buffer.bytes() == 0 || footprint.bytes() == 0 || Runs.sameSignature(buffer.type(), footprint.type);
    }

    private static boolean isRaw(ElementType<?> type) {
        return type.code() == ElementType.BYTE.code() && !type.isMixed();
    }

    private RuntimeException misfit(String name, BufView<?> buffer, Footprint footprint) {
        return check.error(
                ErrorClass.TYPE, name, -1, "the buffer holds " + buffer.type() + ", but the target " + footprint.type);
    }

    /** As between a send and a receive, the side that takes the data may have room to spare. */
    private @Nullable ServiceCall access(
            String name,
            int kind,
            int operator,
            @Nullable BufView<?> data,
            @Nullable BufView<?> result,
            int rank,
            long displacement,
            Footprint footprint) {
        check.open(name);
        long bytes = footprint.bytes();
        if (data != null && kind != Order.SWAP) {
            fit(name, data, footprint, data.bytes(), bytes);
            bytes = data.bytes();
        }
        if (result != null) {
            fit(name, result, footprint, bytes, result.bytes());
        }
        if (data != null && footprint.overlapsItself()) {
            throw check.error(
                    ErrorClass.TYPE, name, rank, "the target's type has a byte twice, so one write would be lost");
        }
        if (rank == Comm.PROC_NULL) {
            return null;
        }
        Target target = epochs.accessible(name, rank);
        if (bytes == 0) {
            return null;
        }
        footprint.place(check.start(name, target, displacement, footprint.low, footprint.high), bytes);
        if (target.memory != null && kind <= Order.GET) {
            footprint.copy(data != null ? data : Objects.requireNonNull(result), target.memory, kind == Order.PUT);
            return null;
        }
        Origin.Urgency urgency = !UNAWAITED.contains(name)
                ? Origin.Urgency.AT_ONCE
                : epochs.isFenced() ? Origin.Urgency.BY_FENCE : Origin.Urgency.BY_COMPLETION;
        return origin.access(name, kind, operator, data, result, target, footprint, urgency);
    }

    private void fit(String name, BufView<?> buffer, Footprint footprint, long bytes, long room) {
        if (!matches(buffer, footprint) && !isRaw(buffer.type()) && !isRaw(footprint.type)) {
            throw misfit(name, buffer, footprint);
        }
        if (bytes > room) {
            throw check.error(ErrorClass.COUNT, name, -1, bytes + " bytes do not fit into " + room);
        }
    }
}
