package io.jmpi.tune.replay;

import io.jmpi.core.schedule.Collective;
import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A made-up trace with one rank on each host. Every call is recorded as a microsecond. */
final class Script implements Trace {
    private static final long CALL_NANOS = 1000;

    private final List<List<Event>> events = new ArrayList<>();
    private final List<Communicator> communicators = new ArrayList<>();
    private final Set<Integer> cutOff = new HashSet<>();
    private final long[] clocks;

    Script(int ranks) {
        clocks = new long[ranks];
        IntStream.range(0, ranks).forEach(_ -> events.add(new ArrayList<>()));
        communicators.add(new Communicator(IntStream.range(0, ranks).boxed().toList()));
    }

    int communicator(Integer... members) {
        communicators.add(new Communicator(List.of(members)));
        return communicators.size() - 1;
    }

    Script compute(int rank, double seconds) {
        clocks[rank] += Math.round(seconds * 1e9);
        return this;
    }

    Script send(int rank, int peer, long bytes) {
        return transfer(rank, 0, new Event.Message(peer, 0, bytes), null);
    }

    Script receive(int rank, int peer) {
        return transfer(rank, 0, null, new Event.Message(peer, 0, 0));
    }

    Script transfer(int rank, long request, Event.@Nullable Message sent, Event.@Nullable Message received) {
        return add(rank, new Event.PointToPoint(span(rank), 0, request, sent, received, false));
    }

    Script await(int rank, long request, Event.@Nullable Message received) {
        return add(rank, new Event.Wait(span(rank), request, received, false));
    }

    Script collective(int rank, int comm, Collective collective, long bytes, List<Long> in, List<Long> out) {
        return add(rank, new Event.CollectiveCall(span(rank), comm, 0, collective, 0, bytes, 1, true, in, out));
    }

    Script add(int rank, Event event) {
        events.get(rank).add(event);
        return this;
    }

    Script cutOff(int rank) {
        cutOff.add(rank);
        return this;
    }

    private Event.Span span(int rank) {
        clocks[rank] += CALL_NANOS;
        return new Event.Span(
                "call", 0, clocks[rank] - CALL_NANOS, clocks[rank], Event.Outcome.RETURNED, Event.Source.UNKNOWN);
    }

    @Override
    public List<Rank> ranks() {
        return IntStream.range(0, clocks.length)
                .mapToObj(rank -> new Rank(
                        rank,
                        "h" + rank,
                        0,
                        clocks[rank],
                        1,
                        events.get(rank).size(),
                        cutOff.contains(rank) ? Ending.CUT_OFF : Ending.COMPLETE))
                .toList();
    }

    @Override
    public List<Communicator> communicators() {
        return communicators;
    }

    @Override
    public List<String> warnings() {
        return List.of();
    }

    @Override
    public void read(int rank, Consumer<? super Event> sink) {
        events.get(rank).forEach(sink);
    }
}
