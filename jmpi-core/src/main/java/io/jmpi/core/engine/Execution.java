package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a schedule. A blocking call drives it on its own thread; otherwise whoever makes progress resumes it. After a
 * failure it still runs to the end, sending notices in place of data, so that other ranks neither hang nor go on with junk. It can be run any number of times.
 */
public final class Execution extends CollectiveOperation {
    /** Copies and predefined reductions of more than this run outside the engine's lock. */
    private static final long LONGEST_LOCKED_BYTES = 32 << 10;

    final Call call;

    /** Its place among the engine's running collectives. */
    int place;

    private final Step[] steps;
    private final long scratchBytes;

    /** By step; made on first use, and then reused. */
    private final @Nullable Transfer[] transfers;

    private final @Nullable Reducer[] reducers;

    private Object input = Memory.NOTHING;
    private long inputOffset;
    private Object output = Memory.NOTHING;
    private long outputOffset;
    private @Nullable Reduction reduction;
    private @Nullable MemorySegment scratch;
    // Of MessageTypes: of this rank's input, of its output, and of all that its next message may hold.
    private int inputType;
    private int outputType;
    private int heldType;
    private boolean forwards;
    private int nextStep;

    /** Every transfer before this step has been waited for. */
    private int firstUnawaited;

    public Execution(Context context, Call call, Schedule schedule) {
        super(context, call.collective().label());
        this.call = call;
        steps = schedule.steps().toArray(new Step[0]);
        scratchBytes = schedule.scratchCount() * call.elementBytes();
        transfers = new Transfer[steps.length];
        reducers = new Reducer[steps.length];
    }

    /** Sets what the next runs work on. */
    public void bind(Object in, long inOffset, Object out, long outOffset, @Nullable Reduction operator) {
        input = in;
        inputOffset = inOffset;
        output = out;
        outputOffset = outOffset;
        reduction = operator;
    }

    /**
     * A message says the type of the data that it may hold, and is checked against the type of the receiver's output.
     * So where a rank {@code forwards} what it has received, its own buffers' types do not come between.
     */
    public void setTypes(int ofInput, int ofOutput, boolean forwardsData) {
        inputType = ofInput;
        outputType = ofOutput;
        forwards = forwardsData;
    }

    /** Runs it to the end on this thread, and then forgets the buffers. */
    @SuppressWarnings("NullAway") // bind comes before any further use, and storing null needs no write barrier
    public void runBlocking() {
        Tracer tracer = context.engine.tracer;
        if (tracer != null && tracer.wants()) {
            tracer.runBlocking(this);
            return;
        }
        Engine engine = context.engine;
        engine.lock.lock();
        try {
            engine.checkHealthy(this);
            rewind();
            for (Transfer blocker; (blocker = advance()) != null; ) {
                engine.checkHealthy(this);
                engine.waiter.await(blocker, false, Waiter.FOREVER);
            }
            finish();
            input = null;
            output = null;
            report();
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

    @Override
    void begin() {
        rewind();
        countStart();
        context.engine.progress.addCollective(this);
        resume();
    }

    void resume() {
        Transfer blocker = advance();
        if (blocker != null) {
            blocker.parent = this;
        } else {
            context.engine.progress.removeCollective(this);
            finish();
        }
    }

    /** Not resumed here, since this is called from inside a transport's poll. */
    @Override
    void partCompleted() {
        context.engine.progress.schedule(this);
    }

    /** Whether a run may still touch memory of the scope. */
    boolean uses(MemorySegment.Scope scope) {
        return Memory.isIn(input, scope) || Memory.isIn(output, scope);
    }

    private void rewind() {
        if (scratchBytes > 0 && scratch == null) {
            scratch = context.engine.scratch.take(scratchBytes);
        }
        reset();
        nextStep = 0;
        firstUnawaited = 0;
        heldType = inputType;
    }

    private void finish() {
        if (scratch != null && scratch.byteSize() > ScratchPool.SMALLEST_BYTES) {
            context.engine.scratch.giveBack(scratch);
            scratch = null;
        }
        complete();
    }

    /** Runs steps until one must wait, and returns the transfer that it waits for, or null at the end. */
    private @Nullable Transfer advance() {
        for (; nextStep < steps.length; nextStep++) {
            Step step = steps[nextStep];
            Transfer blocker = null;
            if (step instanceof Step.Send send) {
                startSend(send);
            } else if (step instanceof Step.Receive receive) {
                startReceive(receive.peer(), baseOf(receive.into()), offsetOf(receive.into()), bytesOf(receive.into()));
            } else if (step instanceof Step.ReceiveReduce receive) {
                startReceiveReduce(receive);
            } else if (step instanceof Step.AwaitAll) {
                blocker = awaitAll();
            } else if (step instanceof Step.Await await) {
                blocker = awaitOne(await.transfer());
            } else if (step instanceof Step.Copy copy) {
                compute(baseOf(copy.from()), offsetOf(copy.from()), null, 0, copy.into());
            } else {
                Step.Reduce reduce = (Step.Reduce) step;
                Slice left = reduce.left();
                compute(baseOf(left), offsetOf(left), baseOf(reduce.right()), offsetOf(reduce.right()), reduce.into());
            }
            if (blocker != null) {
                return blocker;
            }
        }
        return awaitAll();
    }

    private void startSend(Step.Send step) {
        Slice from = step.from();
        long envelope = context.envelopeFor(step.peer(), tag, true);
        Engine engine = context.engine;
        engine.checkHealthy(this);
        if (failure == null
                && step.protocol() == Step.Protocol.STANDARD
                && engine.outbound.trySendWhole(
                        context.peerOf(step.peer()),
                        envelope,
                        signature | heldType,
                        baseOf(from),
                        offsetOf(from),
                        bytesOf(from))) {
            return;
        }
        if (transfers[nextStep] == null) {
            transfers[nextStep] = withOrigin(new Send(context, name));
        }
        Send send = (Send) Objects.requireNonNull(transfers[nextStep]);
        if (failure == null) {
            send.setBuffer(baseOf(from), offsetOf(from), bytesOf(from), signature | heldType);
        } else {
            send.setBuffer(Memory.NOTHING, 0, 0, MessageTypes.FAILED);
        }
        send.address(step.peer(), tag, true);
        send.protocol = step.protocol();
        send.borrowed = true;
        send.begin();
    }

    /** The program's own operator must not run under the lock, so its operand goes through temporary memory. */
    private void startReceiveReduce(Step.ReceiveReduce step) {
        Reduction operator = Objects.requireNonNull(reduction);
        Slice into = step.into();
        if (!operator.predefined()) {
            startReceive(step.peer(), context.engine.scratch.take(bytesOf(into)), 0, bytesOf(into));
            return;
        }
        Reducer reducer = reducers[nextStep];
        if (reducer == null) {
            reducer = new Reducer();
            reducers[nextStep] = reducer;
        }
        reducer.aim(
                operator, baseOf(step.own()), offsetOf(step.own()), baseOf(into), offsetOf(into), step.messageIsLeft());
        startReceive(step.peer(), reducer, 0, bytesOf(into));
    }

    private void finishReceiveReduce(Step.ReceiveReduce step, Object received) {
        if (received instanceof Reducer reducer) {
            reducer.forgetBuffers();
            return;
        }
        Object own = baseOf(step.own());
        long ownOffset = offsetOf(step.own());
        if (step.messageIsLeft()) {
            compute(received, 0, own, ownOffset, step.into());
        } else {
            compute(own, ownOffset, received, 0, step.into());
        }
        context.engine.scratch.giveBack((MemorySegment) received);
    }

    private void startReceive(int peer, Object base, long offset, long bytes) {
        if (transfers[nextStep] == null) {
            transfers[nextStep] = withOrigin(new Receive(context, name));
        }
        Receive receive = (Receive) Objects.requireNonNull(transfers[nextStep]);
        receive.setBuffer(base, offset, bytes, signature | outputType);
        receive.address(peer, tag, true);
        receive.borrowed = true;
        receive.begin();
    }

    /** A step may start on any thread, whose stack then says nothing of the call. */
    private Transfer withOrigin(Transfer transfer) {
        transfer.origin = origin;
        return transfer;
    }

    private @Nullable Transfer awaitAll() {
        for (; firstUnawaited < nextStep; firstUnawaited++) {
            Transfer blocker = awaitOne(firstUnawaited);
            if (blocker != null) {
                return blocker;
            }
        }
        return null;
    }

    private @Nullable Transfer awaitOne(int step) {
        Transfer transfer = transfers[step];
        if (transfer == null || !transfer.borrowed) {
            return null;
        }
        if (!transfer.isOver()) {
            return transfer;
        }
        transfer.borrowed = false;
        Object base = transfer.base;
        transfer.forgetBuffer();
        if (transfer instanceof Receive receive) {
            checkWhole(receive);
            if (forwards && receive.bytes > 0) {
                heldType = MessageTypes.merge(heldType, CallSignature.typeOf(receive.messageSignature));
            }
        } else if (transfer.failure != null) {
            fail(transfer.failure);
        }
        if (steps[step] instanceof Step.ReceiveReduce receive) {
            finishReceiveReduce(receive, base);
        }
        return null;
    }

    /** Reduces, or copies if there is no right operand. After a failure the operands may be junk, so it does nothing. */
    @SuppressWarnings("ReferenceEquality")
    private void compute(Object left, long leftOffset, @Nullable Object right, long rightOffset, Slice into) {
        if (failure != null || (right == null && left == baseOf(into) && leftOffset == offsetOf(into))) {
            return;
        }
        boolean programs = right != null && !Objects.requireNonNull(reduction).predefined();
        boolean unlocked = programs || bytesOf(into) > LONGEST_LOCKED_BYTES;
        if (unlocked) {
            context.engine.progress.computing++;
            context.engine.lock.unlock();
        }
        Failure problem = null;
        try {
            if (right == null) {
                Memory.copy(left, leftOffset, baseOf(into), offsetOf(into), bytesOf(into));
            } else {
                Objects.requireNonNull(reduction)
                        .apply(left, leftOffset, right, rightOffset, baseOf(into), offsetOf(into), bytesOf(into));
            }
        } catch (Throwable e) {
            problem = !programs && e instanceof IllegalStateException freed
                    ? Failure.freedMemory(-1, freed)
                    : new Failure(ErrorClass.OP, -1, "the operator threw " + e, e);
        } finally {
            if (unlocked) {
                context.engine.lock.lock();
                context.engine.progress.computing--;
            }
        }
        if (problem != null) {
            fail(problem);
        }
    }

    private Object baseOf(Slice slice) {
        if (slice.area() == Slice.Area.SCRATCH) {
            return scratch == null ? Memory.NOTHING : scratch;
        }
        return slice.area() == Slice.Area.INPUT ? input : output;
    }

    private long offsetOf(Slice slice) {
        long start =
                slice.area() == Slice.Area.SCRATCH ? 0 : slice.area() == Slice.Area.INPUT ? inputOffset : outputOffset;
        return start + slice.offset() * call.elementBytes();
    }

    private long bytesOf(Slice slice) {
        return slice.count() * call.elementBytes();
    }
}
