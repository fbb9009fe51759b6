package io.jmpi.tune.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a rank's program, or one of its collectives, until it has to wait. It has a time of its own, which may be ahead of the
 * clock, so that only the starts and ends of flows need alarms.
 */
final class Task {
    /** An operation that the task has begun. */
    final class Request {
        private final Action action;

        /** For which the task is busy once it has waited. */
        private final double afterwork;

        private double end = Double.NaN;
        private boolean awaited;

        private Request(Action action, double afterwork) {
            this.action = action;
            this.afterwork = afterwork;
        }

        /** The end may lie ahead of the clock. */
        @SuppressWarnings("ReferenceEquality")
        void finishAt(double moment) {
            end = moment;
            if (obstacle == this) {
                // Through the clock, so that a chain of ranks that wake each other does not grow the stack.
                simulation.clock.at(simulation.clock.now(), Task.this::proceed);
            }
        }
    }

    private final Simulation simulation;
    private final int rank;
    private final Iterator<Action> program;
    private final DoubleConsumer atEnd;
    private final List<@Nullable Request> byNumber = new ArrayList<>();

    /** Since the last wait for all, in the order of their starts. */
    private final ArrayDeque<Request> begun = new ArrayDeque<>();

    private final Map<Integer, Integer> collectivesByContext = new HashMap<>();
    private double time;
    private @Nullable Request obstacle;
    private boolean awaitsAll;

    Task(Simulation simulation, int rank, double start, Iterator<Action> program, DoubleConsumer atEnd) {
        this.simulation = simulation;
        this.rank = rank;
        time = start;
        this.program = program;
        this.atEnd = atEnd;
    }

    void proceedAt(double moment) {
        time = moment;
        proceed();
    }

    private void proceed() {
        if ((obstacle != null && !await(obstacle)) || (awaitsAll && !awaitAll())) {
            return;
        }
        while (program.hasNext()) {
            if (!perform(program.next())) {
                return;
            }
        }
        if (awaitAll()) {
            atEnd.accept(time);
        }
    }

    /** Returns whether the task can go straight on. If not, something will make it proceed. */
    private boolean perform(Action action) {
        Costs costs = simulation.costs;
        Messages messages = simulation.messages;
        return switch (action) {
            case Action.Compute compute -> {
                time += compute.seconds() > 0 ? compute.seconds() : 0;
                yield true;
            }
            case Action.Send send -> {
                time += costs.toSend(messages.isLocal(rank, send.peer()));
                Request request = begin(send.request(), send, 0);
                messages.send(rank, send, time, request);
                yield send.request() != Action.BLOCKING || await(request);
            }
            case Action.Receive receive -> {
                double afterwork = costs.toReceive(messages.isLocal(rank, receive.peer()), receive.combinedBytes());
                Request request = begin(receive.request(), receive, afterwork);
                messages.receive(rank, receive, time, request);
                yield receive.request() != Action.BLOCKING || await(request);
            }
            case Action.Collective collective -> {
                int tag = -collectivesByContext.merge(collective.context(), 1, Integer::sum);
                Request request = begin(collective.request(), collective, 0);
                new Task(simulation, rank, time, new ScheduleActions(collective, tag, costs), request::finishAt)
                        .proceed();
                yield collective.request() != Action.BLOCKING || await(request);
            }
            case Action.Wait wait -> {
                Request request = numbered(wait.request());
                yield request == null || await(request);
            }
            case Action.WaitAll _ -> awaitAll();
            case Action.Align _ -> {
                simulation.align(this, time);
                yield false;
            }
        };
    }

    private Request begin(int number, Action action, double afterwork) {
        Request earlier = numbered(number);
        if (earlier != null && !earlier.awaited) {
            throw new IllegalArgumentException("rank " + rank + " starts request " + number + " while it is in use");
        }
        Request request = new Request(action, afterwork);
        while (byNumber.size() <= number) {
            byNumber.add(null);
        }
        if (number != Action.BLOCKING) {
            byNumber.set(number, request);
            begun.add(request);
        }
        return request;
    }

    private @Nullable Request numbered(int number) {
        return number >= 0 && number < byNumber.size() ? byNumber.get(number) : null;
    }

    private boolean await(Request request) {
        obstacle = Double.isNaN(request.end) ? request : null;
        if (obstacle == null && !request.awaited) {
            request.awaited = true;
            time = Math.max(time, request.end) + request.afterwork;
        }
        return obstacle == null;
    }

    private boolean awaitAll() {
        while (!begun.isEmpty() && await(begun.getFirst())) {
            begun.removeFirst();
        }
        awaitsAll = !begun.isEmpty();
        return !awaitsAll;
    }

    /** For the report of a deadlock. */
    String obstacle() {
        return switch (obstacle == null ? new Action.Align() : obstacle.action) {
            case Action.Send send -> "a send to rank " + send.peer() + " with tag " + send.tag();
            case Action.Receive receive -> "a receive from rank " + receive.peer() + " with tag " + receive.tag();
            case Action.Collective collective ->
                "a collective (" + collective.schedule().algorithm() + ")";
            default -> "the other ranks";
        };
    }
}
