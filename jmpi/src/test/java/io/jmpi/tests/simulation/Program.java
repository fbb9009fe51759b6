package io.jmpi.tests.simulation;

import io.jmpi.core.progress.Engine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that one thread has yet to make. Blocking calls enter all their threads' scripts in one order, so that no
 * correct run can deadlock.
 */
final class Program {
    final Rank rank;
    final Deque<Runnable> script = new ArrayDeque<>();

    /** The call that it is in, unless that may rightly last for ever. */
    @Nullable
    String inside;

    private final Run run;

    Program(Run run, Rank rank) {
        this.run = run;
        this.rank = rank;
    }

    void goOn() {
        run.record(rank.number, "call", -1, script.size());
        inside = "a non-blocking call";
        rank.attempt(script.remove());
        inside = null;
    }

    /** For a thread that makes only blocking calls. */
    void playAll() {
        while (!script.isEmpty()) {
            run.turns.pass();
            goOn();
        }
    }

    /** Before a call that may block. */
    void enter(String call) {
        run.record(rank.number, call, -1, 0);
        inside = call;
    }

    /** Makes no call until the condition holds, which only this rank's helpers can bring about. */
    void computeUntil(String name, BooleanSupplier condition) {
        enter(name);
        run.turns.await(() -> condition.getAsBoolean() || run.killed, Engine.FOREVER);
    }
}
