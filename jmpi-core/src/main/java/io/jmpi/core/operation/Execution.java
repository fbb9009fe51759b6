package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Buffers;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.progress.Stepwise;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.protocol.Transfer;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import io.jmpi.spi.Failure;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a schedule. A blocking call drives it on its own thread; otherwise whoever makes progress resumes it. After a
 * failure it still runs to the end, sending notices in place of data, so that other ranks neither hang nor go on
 * with junk. It can be run any number of times.
 */
public final class Execution extends Stepwise {
    /** Bounds the temporary memory that is taken only for speed. */
    private static final long LONGEST_FETCHED_OPERAND = 16 << 20;

    /** Copies and predefined reductions of more than this run outside the engine's lock. */
    static final long LONGEST_LOCKED_BYTES = 32 << 10;

    /** A longer schedule keeps only the transfers that are open, or an alltoall would hold four steps and two transfers a peer. */
    private static final int MOST_KEPT_STEPS = 256;

    public static final @Nullable BoardProgram[] NO_PROGRAMS = {};

    public final Call call;

    /** Whether it is a persistent call that would rather have a board. */
    public boolean wantsBoard;

    /** Set before its first start, if the buffers that it is bound to stand in for the program's. */
    public @Nullable StandIns standIns;

    /** Null if no step is on a board. */
    final @Nullable BoardPart boardPart;

    private final Context context;
    private final List<Step> planned;
    private final long scratchBytes;

    /** Null for a long schedule, which works out its steps as they are read. */
    private final Step @Nullable [] steps;

    private final int stepCount;

    // These three are empty between the runs of a long schedule.
    /** By step; made on first use, and then reused. */
    private @Nullable Transfer[] transfers;

    private @Nullable Reducer[] reducers;

    /** By step: whether its transfer has begun, and has not been waited for. */
    private boolean[] open;

    private int tag;

    /** The short form of a {@link CallSignature}, with no type. */
    private long signature;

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

    /** What {@link #compute} is to do, or has done. */
    private @Nullable Computation due;

    private @Nullable Failure computed;

    /**
     * A reduction, or a copy if there is no right operand. {@code borrowed} is temporary memory that holds an operand, and
     * {@code strided} the step of a copy that repeats.
     */
    private record Computation(
            Object left,
            long leftOffset,
            @Nullable Object right,
            long rightOffset,
            Slice into,
            @Nullable MemorySegment borrowed,
            Step.@Nullable StridedCopy strided) {}

    /** It is called under the engine's lock. */
    public interface StandIns {
        /** Whether the program's buffers lie in the scope. */
        boolean uses(MemorySegment.Scope scope);

        /** At each start. */
        void fill();

        /** After each success. */
        void deliver();
    }

    /** For a schedule with no step on a board. */
    public Execution(Context context, Call call, Schedule schedule) {
        this(context, call, schedule, null, NO_PROGRAMS);
    }

    /** The programs are {@linkplain BoardProgram#allOf those of the schedule}. */
    public Execution(
            Context context,
            Call call,
            Schedule schedule,
            @Nullable BoardRunner board,
            @Nullable BoardProgram[] programs) {
        super(context.engine, context, call.collective().label());
        this.context = context;
        this.call = call;
        planned = schedule.steps();
        scratchBytes = schedule.scratchCount() * call.elementBytes();
        stepCount = planned.size();
        steps = stepCount > MOST_KEPT_STEPS ? null : planned.toArray(new Step[0]);
        makeRoom(steps == null ? 0 : stepCount);
        boardPart = board == null || programs.length == 0 ? null : new BoardPart(this, board, programs);
    }

    private void makeRoom(int count) {
        transfers = new Transfer[count];
        reducers = new Reducer[count];
        open = new boolean[count];
    }

    /** The same call on the same buffers, by another schedule. */
    public Execution replan(Schedule schedule, BoardRunner board, @Nullable BoardProgram[] programs) {
        Execution other = new Execution(context, call, schedule, board, programs);
        other.identifyAs(this);
        other.standIns = standIns;
        other.setTypes(inputType, outputType, forwards);
        other.bind(
                input,
                inputOffset,
                output,
                outputOffset,
                reduction != null && schedule.repeatsReductions() ? reduction.withOneNan() : reduction);
        return other;
    }

    public void identifyAs(Execution other) {
        identify(other.tag, other.signature);
    }

    /** The tag tells this call from the communicator's other collectives. */
    public void identify(int callTag, long callSignature) {
        tag = callTag;
        signature = callSignature;
    }

    /** Messages with one tag keep their order, so two collectives in a row can share it. */
    void follow(Execution first) {
        tag = first.tag;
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

    /** For a call that is about to be started: keeps blocking calls from the board, which they would use without the lock. */
    public Execution reserveBoard() {
        if (boardPart != null) {
            boardPart.expect();
        }
        return this;
    }

    /** Runs it to the end on this thread, and then forgets the buffers. */
    @SuppressWarnings("NullAway") // bind comes before any further use, and storing null needs no write barrier
    public void runBlocking() {
        try {
            context.gateway.drive(this);
        } finally {
            if (isOver()) {
                input = null;
                output = null;
            }
        }
    }

    @Override
    public void begin() {
        CallLog log = context.callsIfAny();
        if (log != null) {
            log.onStart(tag);
        }
        super.begin();
    }

    /** Whether a run may still touch memory of the scope. */
    boolean uses(MemorySegment.Scope scope) {
        return Buffers.isIn(input, scope) || Buffers.isIn(output, scope) || (standIns != null && standIns.uses(scope));
    }

    @Override
    protected void rewind() {
        if (scratchBytes > 0 && scratch == null) {
            scratch = context.home.scratch.take(scratchBytes);
        }
        if (steps == null) {
            makeRoom(stepCount);
        }
        reset();
        fail(context.whyNoCalls());
        if (standIns != null) {
            convert(standIns, false);
        }
        nextStep = 0;
        firstUnawaited = 0;
        heldType = inputType;
        if (boardPart != null) {
            boardPart.begin();
        }
    }

    /** What is left of a short call, once it has posted, waits for the rank's next call as an eager message does. */
    @Override
    protected boolean needsEveryFrame() {
        return boardPart == null || !boardPart.onlyReads(nextStep);
    }

    @Override
    protected @Nullable Operation advance() {
        if (due != null) {
            fail(computed);
            giveBack(due.borrowed());
            due = null;
        }
        for (; nextStep < stepCount && due == null; nextStep++) {
            Step step = steps != null ? steps[nextStep] : planned.get(nextStep);
            Operation blocker = null;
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
            } else if (step instanceof Step.Shared) {
                blocker = share(Objects.requireNonNull(boardPart));
            } else if (step instanceof Step.Copy copy) {
                compute(baseOf(copy.from()), offsetOf(copy.from()), null, 0, copy.into(), null);
            } else if (step instanceof Step.Reduce reduce) {
                Slice left = reduce.left();
                Slice right = reduce.right();
                compute(baseOf(left), offsetOf(left), baseOf(right), offsetOf(right), reduce.into(), null);
            } else {
                copy((Step.StridedCopy) step);
            }
            if (blocker != null) {
                return blocker;
            }
        }
        Operation blocker = due != null ? this : awaitAll();
        if (blocker == null && scratch != null && scratch.byteSize() > ScratchPool.SMALLEST_BYTES) {
            giveBack(scratch);
            scratch = null;
        }
        if (blocker == null && standIns != null && failure() == null) {
            convert(standIns, true);
        }
        if (blocker == null && steps == null) {
            makeRoom(0);
            nextStep = 0;
            firstUnawaited = 0;
        }
        return blocker;
    }

    private void convert(StandIns buffers, boolean atEnd) {
        try {
            if (atEnd) {
                buffers.deliver();
            } else {
                buffers.fill();
            }
        } catch (RuntimeException e) {
            fail(failureOf(e, false));
        }
    }

    private @Nullable Operation share(BoardPart part) {
        if (!context.engine.health.isSound()) {
            fail(context.engine.health.why()); // the poll that saw the failure runs on
            return null;
        } else if (!part.takeTurn()) {
            return part;
        } else if (!part.isRunning()) {
            part.runner.bind(input, inputOffset, output, outputOffset, scratch, reduction);
            part.start(
                    nextStep,
                    tag,
                    signature | heldType,
                    signature | outputType,
                    reduction == null || reduction.predefined());
        }
        return part.advance(nextStep);
    }

    boolean goesOnAfter(int step) {
        return step + 1 < stepCount;
    }

    /** Further messages may hold data of this type. */
    void hold(int type) {
        heldType = MessageTypes.merge(heldType, type);
    }

    private void giveBack(@Nullable MemorySegment borrowed) {
        if (borrowed != null) {
            context.home.scratch.giveBack(borrowed);
        }
    }

    private void startSend(Step.Send step) {
        Slice from = step.from();
        long envelope = context.envelopeFor(step.peer(), tag, true);
        if (!context.engine.health.isSound()) {
            fail(context.engine.health.why()); // the poll that saw the failure runs on
            return;
        }
        if (failure() == null
                && step.protocol() == Step.SendProtocol.STANDARD
                && context.engine.protocol.outbound.trySendWhole(
                        context.peerOf(step.peer()),
                        envelope,
                        signature | heldType,
                        baseOf(from),
                        offsetOf(from),
                        bytesOf(from))) {
            return;
        }
        if (transfers[nextStep] == null) {
            transfers[nextStep] = essential(new Send(context, name));
        }
        Send send = (Send) Objects.requireNonNull(transfers[nextStep]);
        if (failure() == null) {
            send.setBuffer(baseOf(from), offsetOf(from), bytesOf(from), signature | heldType);
        } else {
            send.setBuffer(Memory.NOTHING, 0, 0, MessageTypes.FAILED);
        }
        send.address(step.peer(), tag, true);
        send.synchronous = step.protocol() == Step.SendProtocol.SYNCHRONOUS;
        send.ready = step.protocol() == Step.SendProtocol.READY;
        beginStep(send);
    }

    /**
     * The program's own operator must not run under the lock, so its operand goes through temporary memory. So does one that a
     * network can fetch whole, which is faster than reducing it packet by packet.
     */
    private void startReceiveReduce(Step.ReceiveReduce step) {
        Reduction operator = Objects.requireNonNull(reduction);
        Slice into = step.into();
        long bytes = bytesOf(into);
        if (!operator.predefined()
                || (bytes <= LONGEST_FETCHED_OPERAND
                        && context.engine.protocol.fetchesOverNetwork(context.peerOf(step.peer()), bytes))) {
            startReceive(step.peer(), context.home.scratch.take(bytes), 0, bytes);
            return;
        }
        Reducer reducer = reducers[nextStep];
        if (reducer == null) {
            reducer = new Reducer();
            reducers[nextStep] = reducer;
        }
        reducer.aim(
                operator, baseOf(step.own()), offsetOf(step.own()), baseOf(into), offsetOf(into), step.messageIsLeft());
        startReceive(step.peer(), reducer, 0, bytes);
    }

    private void finishReceiveReduce(Step.ReceiveReduce step, Object received) {
        if (received instanceof Reducer reducer) {
            reducer.forgetBuffers();
            return;
        }
        Object own = baseOf(step.own());
        long ownOffset = offsetOf(step.own());
        if (step.messageIsLeft()) {
            compute(received, 0, own, ownOffset, step.into(), (MemorySegment) received);
        } else {
            compute(own, ownOffset, received, 0, step.into(), (MemorySegment) received);
        }
    }

    private void startReceive(int peer, Object base, long offset, long bytes) {
        if (transfers[nextStep] == null) {
            transfers[nextStep] = essential(new CallReceive(context, name));
        }
        Receive receive = (Receive) Objects.requireNonNull(transfers[nextStep]);
        receive.setBuffer(base, offset, bytes, signature | outputType);
        receive.address(peer, tag, true);
        beginStep(receive);
    }

    private static Transfer essential(Transfer transfer) {
        transfer.markEssential();
        return transfer;
    }

    @SuppressWarnings("ReferenceEquality") // a store costs a write barrier
    private void beginStep(Transfer transfer) {
        if (transfer.origin != origin) {
            transfer.origin = origin;
        }
        open[nextStep] = true;
        transfer.begin();
    }

    private @Nullable Operation awaitAll() {
        for (; firstUnawaited < nextStep; firstUnawaited++) {
            Operation blocker = awaitOne(firstUnawaited);
            if (blocker != null) {
                return blocker;
            }
        }
        return null;
    }

    /** Returns what {@link #advance} must, unless that can go on. */
    private @Nullable Operation awaitOne(int step) {
        Transfer transfer = transfers[step];
        if (transfer == null || !open[step]) {
            return null;
        }
        if (!transfer.isOver()) {
            return transfer;
        }
        open[step] = false;
        Object base = transfer.base();
        transfer.forgetBuffer();
        if (transfer instanceof CallReceive receive) {
            fail(receive.shortfall());
            if (forwards && receive.length() > 0) {
                hold(CallSignature.typeOf(receive.messageSignature()));
            }
        } else {
            fail(transfer.failure());
        }
        if ((steps != null ? steps[step] : planned.get(step)) instanceof Step.ReceiveReduce receive) {
            finishReceiveReduce(receive, base);
        }
        if (steps == null) {
            transfers[step] = null;
            reducers[step] = null;
        }
        return due != null ? this : null;
    }

    /** Does it now, or makes it due. After a failure the operands may be junk, so it does nothing. */
    @SuppressWarnings("ReferenceEquality")
    private void compute(
            Object left,
            long leftOffset,
            @Nullable Object right,
            long rightOffset,
            Slice into,
            @Nullable MemorySegment borrowed) {
        if (failure() != null || (right == null && left == baseOf(into) && leftOffset == offsetOf(into))) {
            giveBack(borrowed);
        } else if (isProgramsOwn(right) || bytesOf(into) > LONGEST_LOCKED_BYTES) {
            due = new Computation(left, leftOffset, right, rightOffset, into, borrowed, null);
        } else {
            fail(apply(left, leftOffset, right, rightOffset, into));
            giveBack(borrowed);
        }
    }

    private void copy(Step.StridedCopy step) {
        if (failure() != null) {
            return;
        }
        Computation work =
                new Computation(baseOf(step.from()), offsetOf(step.from()), null, 0, step.into(), null, step);
        if (bytesOf(step.into()) * step.times() > LONGEST_LOCKED_BYTES) {
            due = work;
        } else {
            fail(apply(work, step));
        }
    }

    private @Nullable Failure apply(Computation work, Step.StridedCopy step) {
        Object target = baseOf(step.into());
        long targetOffset = offsetOf(step.into());
        long bytes = bytesOf(step.into());
        long fromStride = step.fromStride() * call.elementBytes();
        long intoStride = step.intoStride() * call.elementBytes();
        try {
            for (int i = 0; i < step.times(); i++) {
                Memory.copy(
                        work.left(), work.leftOffset() + i * fromStride, target, targetOffset + i * intoStride, bytes);
            }
            return null;
        } catch (Throwable e) {
            return failureOf(e, false);
        }
    }

    @Override
    protected void compute() {
        Computation work = due;
        if (work == null) {
            Objects.requireNonNull(boardPart).compute();
        } else if (work.strided() != null) {
            computed = apply(work, work.strided());
        } else {
            computed = apply(work.left(), work.leftOffset(), work.right(), work.rightOffset(), work.into());
        }
    }

    private boolean isProgramsOwn(@Nullable Object right) {
        return right != null && !Objects.requireNonNull(reduction).predefined();
    }

    private @Nullable Failure apply(
            Object left, long leftOffset, @Nullable Object right, long rightOffset, Slice into) {
        try {
            if (right == null) {
                Memory.copy(left, leftOffset, baseOf(into), offsetOf(into), bytesOf(into));
            } else {
                Objects.requireNonNull(reduction)
                        .apply(left, leftOffset, right, rightOffset, baseOf(into), offsetOf(into), bytesOf(into));
            }
            return null;
        } catch (Throwable e) {
            return failureOf(e, isProgramsOwn(right));
        }
    }

    static Failure failureOf(Throwable thrown, boolean byProgram) {
        return !byProgram && thrown instanceof IllegalStateException freed
                ? Failure.unusableBuffer(-1, freed)
                : new Failure(ErrorClass.OP, -1, "the operator threw " + thrown, thrown);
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
