package io.jmpi.tune.simulation;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a rank's program, or one of its collectives, until it has to wait. It has a time of its own, which may be ahead of the
 * clock, so that only the starts and ends of flows need alarms.
 */
final class Task {
    /** An operation that the task has begun. */
    final class Request {
        private final int number;
        private final Action action;

        /** For which the task is busy once it has waited. */
        private final double afterwork;

        private double end = Double.NaN;

        private Request(int number, Action action, double afterwork) {
            this.number = number;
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

    /** By number, in the order of their starts, until they are waited for. A request holds its schedule. */
    private final SequencedMap<Integer, Request> open = new LinkedHashMap<>();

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
                Request request = open.get(wait.request());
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
        Request request = new Request(number, action, afterwork);
        if (number != Action.BLOCKING && open.putIfAbsent(number, request) != null) {
            throw new IllegalArgumentException("rank " + rank + " starts request " + number + " while it is in use");
        }
        return request;
    }

    private boolean await(Request request) {
        obstacle = Double.isNaN(request.end) ? request : null;
        if (obstacle == null) {
            open.remove(request.number);
            time = Math.max(time, request.end) + request.afterwork;
        }
        return obstacle == null;
    }

    private boolean awaitAll() {
        awaitsAll = false;
        while (!open.isEmpty() && !awaitsAll) {
            awaitsAll = !await(open.firstEntry().getValue());
        }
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
