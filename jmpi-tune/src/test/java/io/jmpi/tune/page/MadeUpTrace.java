package io.jmpi.tune.page;

import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.Trace;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A trace of 10 microseconds with the given events for each rank. A rank without any is missing. */
record MadeUpTrace(String host, List<List<Event>> events, List<String> warnings) implements Trace {
    static Event.Span span(String name, long start, long end) {
        return new Event.Span(name, 0, start, end, Event.Outcome.RETURNED, Event.Source.UNKNOWN);
    }

    static Event send(long start, int to, long bytes) {
        return new Event.PointToPoint(
                span("send", start, start + 100), 0, 0, new Event.Message(to, 7, bytes), null, false);
    }

    @Override
    public List<Rank> ranks() {
        return IntStream.range(0, events.size())
                .mapToObj(rank -> events.get(rank).isEmpty()
                        ? new Rank(rank, "", 0, 0, 0, 0, Ending.MISSING)
                        : new Rank(rank, host, 0, 10_000, 1, events.get(rank).size(), Ending.COMPLETE))
                .toList();
    }

    @Override
    public List<Communicator> communicators() {
        return List.of(
                new Communicator(IntStream.range(0, events.size()).boxed().toList()));
    }

    @Override
    public void read(int rank, Consumer<? super Event> sink) {
        events.get(rank).forEach(sink);
    }
}
