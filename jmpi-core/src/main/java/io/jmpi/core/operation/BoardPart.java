package io.jmpi.core.operation;

import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The steps of an {@link Execution} that run on a board. As an operation, it is the wait for the call's turn there. Under the engine's
 * lock, but for {@link #compute}.
 */
public final class BoardPart extends Operation {
    final BoardRunner runner;

    private final Execution execution;

    /** By step, up to the last one that has a program. */
    private final @Nullable BoardProgram[] programs;

    private @Nullable BoardProgram program;
    private boolean expected;
    private boolean hasTurn;
    private boolean queued;
    private boolean locked;
    private boolean waits;
    private int state;

    BoardPart(Execution execution, BoardRunner runner, @Nullable BoardProgram[] programs) {
        super(execution.space, execution.name);
        this.execution = execution;
        this.runner = runner;
        this.programs = programs;
    }

    /** The earlier call that keeps this one, or this wait, from its board; or null. */
    public static @Nullable Execution holdingUp(Operation operation) {
        Operation inner = operation instanceof Sequence sequence ? sequence.current() : operation;
        Operation part = inner instanceof Execution call && !call.isOver() ? call.boardPart : inner;
        return part instanceof BoardPart turn && turn.queued && !turn.isOver()
                ? turn.runner.queue.first().execution
                : null;
    }

    void expect() {
        if (!expected) {
            expected = true;
            runner.queue.expect();
        }
    }

    /** At each start of the call. */
    @Override
    public void begin() {
        reset();
        expect();
        expected = false;
        hasTurn = runner.queue.enter(this);
    }

    /** Returns false while an earlier call has the board. */
    boolean takeTurn() {
        hasTurn |= isOver();
        queued = !hasTurn;
        return hasTurn;
    }

    boolean isRunning() {
        return program != null;
    }

    /** With the runner bound. If it is not {@code quick} for its operator's sake, it runs only in {@link #compute}. */
    void start(int step, int tag, long given, long wanted, boolean quick) {
        BoardProgram next = Objects.requireNonNull(programs[step]);
        program = next;
        locked = quick && next.work <= Execution.LONGEST_LOCKED_BYTES;
        state = BoardInterpreter.PAUSED;
        runner.begin(next, next.signature(given, tag), next.signature(wanted, tag), execution.failure());
    }

    /** As {@link Execution#advance} does, for one step. */
    @Nullable
    Operation advance(int step) {
        Failure barred = state == BoardInterpreter.FINISHED ? null : space.whyNoCalls();
        if (barred != null) { // the board is never used again
            waits = false;
            runner.fail(barred, true);
            state = BoardInterpreter.FINISHED;
        } else if (waits) {
            waits = false;
            runner.afterWait();
            state = BoardInterpreter.PAUSED;
        }
        while (state == BoardInterpreter.PAUSED) {
            if (!locked) {
                return execution;
            }
            compute();
        }
        if (state != BoardInterpreter.FINISHED) {
            waits = true;
            runner.prepareWait(state);
            runner.wait.call = name;
            runner.wait.origin = execution.origin;
            runner.wait.begin();
            return runner.wait;
        }
        program = null;
        execution.fail(runner.end());
        if (execution.goesOnAfter(step)) {
            execution.hold(runner.heldType());
        }
        if (step == programs.length - 1) {
            runner.queue.leave();
        }
        return null;
    }

    void compute() {
        state = runner.proceed(0, 0);
    }

    /** Whether it waits with nothing left to post, so that no other rank waits for it. */
    boolean onlyReads(int step) {
        Operation whole = execution.whole();
        return waits
                && program != null
                && !execution.goesOnAfter(step)
                && (whole == null || (whole instanceof Sequence sequence && sequence.isInSequel()))
                && runner.onlyReads();
    }
}
