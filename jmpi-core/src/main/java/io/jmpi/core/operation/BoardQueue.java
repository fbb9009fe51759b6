package io.jmpi.core.operation;

import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The calls that have begun and still need a board. They take it in the order of their starts, which is the same on all ranks. */
public final class BoardQueue {
    /** Under the engine's lock. */
    private final ArrayDeque<BoardPart> calls = new ArrayDeque<>(2);

    // Closing sets the second and then reads the first; the last call does the reverse.
    private final AtomicInteger expected = new AtomicInteger();
    private volatile boolean closed;

    private volatile @Nullable Runnable atEnd;

    BoardQueue() {}

    /** If not, the thread that is in a collective has the board to itself, and sees all that earlier calls did there. */
    public boolean isBusy() {
        return expected.get() > 0;
    }

    /** The action runs once the queue is closed and empty; perhaps twice. */
    public void onEnd(Runnable action) {
        atEnd = action;
    }

    /** No further call will enter. */
    public void close() {
        closed = true;
        endIfDone();
    }

    /** Before each {@link #enter}. For a call that is started later, while it still keeps other threads out of the communicator. */
    void expect() {
        expected.incrementAndGet();
    }

    /** Returns whether it is the call's turn at once. If not, the part is completed when it is. */
    boolean enter(BoardPart call) {
        calls.add(call);
        return calls.size() == 1;
    }

    /** The call whose turn it is. */
    BoardPart first() {
        return calls.element();
    }

    void leave() {
        calls.remove();
        BoardPart next = calls.peek();
        expected.decrementAndGet();
        if (next != null) {
            next.complete();
        } else {
            endIfDone();
        }
    }

    private void endIfDone() {
        Runnable action = atEnd;
        if (closed && !isBusy() && action != null) {
            action.run();
        }
    }
}
