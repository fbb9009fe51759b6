package io.jmpi.tune.simulation;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a rank's program, or one of its collectives, until it has to wait. */
final class Task {
    private final Simulation simulation;
    private final Clock clock;
    private final int rank;
    private final Iterator<Action> program;
    private final Runnable atEnd;
    private final Map<Integer, Action> unfinished = new HashMap<>();
    private final Map<Integer, Integer> collectivesByContext = new HashMap<>();

    /** What must hold for the task to go on, while it waits for requests. */
    private @Nullable BooleanSupplier awaited;

    Task(Simulation simulation, int rank, Iterator<Action> program, Runnable atEnd) {
        this.simulation = simulation;
        clock = simulation.clock;
        this.rank = rank;
        this.program = program;
        this.atEnd = atEnd;
    }

    void proceed() {
        while (program.hasNext()) {
            if (!perform(program.next())) {
                return;
            }
        }
        if (passes(unfinished::isEmpty)) {
            atEnd.run();
        }
    }

    /** Returns whether the task can go straight on. If not, something will make it proceed. */
    private boolean perform(Action action) {
        return switch (action) {
            case Action.Compute compute -> {
                if (compute.seconds() > 0) {
                    clock.at(clock.now() + compute.seconds(), this::proceed);
                }
                yield !(compute.seconds() > 0);
            }
            case Action.Send send -> {
                if (simulation.overhead == 0) {
                    yield start(send);
                }
                clock.at(clock.now() + simulation.overhead, () -> {
                    if (start(send)) {
                        proceed();
                    }
                });
                yield false;
            }
            case Action.Receive receive -> {
                simulation.messages.receive(rank, receive, begin(receive.request(), receive));
                yield waitFor(Action.BLOCKING);
            }
            case Action.Collective collective -> {
                int tag = -collectivesByContext.merge(collective.context(), 1, Integer::sum);
                Runnable done = begin(collective.request(), collective);
                new Task(simulation, rank, new ScheduleActions(collective, tag), done).proceed();
                yield waitFor(Action.BLOCKING);
            }
            case Action.Wait wait -> waitFor(wait.request());
            case Action.WaitAll _ -> passes(unfinished::isEmpty);
            case Action.Align _ -> {
                simulation.align(this);
                yield false;
            }
        };
    }

    private boolean start(Action.Send send) {
        simulation.messages.send(rank, send, begin(send.request(), send));
        return waitFor(Action.BLOCKING);
    }

    /** Returns what finishes the request. */
    private Runnable begin(int request, Action action) {
        if (unfinished.put(request, action) != null) {
            throw new IllegalArgumentException("rank " + rank + " starts request " + request + " while it is in use");
        }
        return () -> {
            unfinished.remove(request);
            if (awaited != null && awaited.getAsBoolean()) {
                awaited = null;
                // Through the clock, so that a chain of ranks that wake each other does not grow the stack.
                clock.at(clock.now(), this::proceed);
            }
        };
    }

    private boolean waitFor(int request) {
        return !unfinished.containsKey(request) || passes(() -> !unfinished.containsKey(request));
    }

    private boolean passes(BooleanSupplier condition) {
        awaited = condition.getAsBoolean() ? null : condition;
        return awaited == null;
    }

    /** For the report of a deadlock. */
    String obstacle() {
        return switch (unfinished.values().stream().findFirst().orElse(new Action.Align())) {
            case Action.Send send -> "a send to rank " + send.peer() + " with tag " + send.tag();
            case Action.Receive receive -> "a receive from rank " + receive.peer() + " with tag " + receive.tag();
            case Action.Collective collective ->
                "a collective (" + collective.schedule().algorithm() + ")";
            default -> "the other ranks";
        };
    }
}
