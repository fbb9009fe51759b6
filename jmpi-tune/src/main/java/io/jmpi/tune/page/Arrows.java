package io.jmpi.tune.page;

import io.jmpi.tune.trace.Event;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers one rank's ends of messages so that the other ends get the same numbers, without looking at other ranks.
 * Messages do not overtake: the nth send on a channel meets the nth receive that was posted and took from it.
 */
final class Arrows {
    interface Sink {
        void end(boolean sends, long id, Event.Span span) throws IOException;
    }

    private record Channel(int comm, boolean sends, int peer, int tag) {}

    private static final class Posted {
        final Event.PointToPoint call;
        Event.@Nullable Wait wait;

        Posted(Event.PointToPoint call) {
            this.call = call;
        }
    }

    private final int rank;
    private final Sink sink;
    private final Map<Channel, Long> counts = new HashMap<>();
    private final Map<Long, Posted> byRequest = new HashMap<>();

    /** Only its wait tells what a request received, or that it was cancelled, so later calls queue behind it. */
    private final Deque<Posted> queue = new ArrayDeque<>();

    Arrows(int rank, Sink sink) {
        this.rank = rank;
        this.sink = sink;
    }

    void add(Event event) throws IOException {
        if (event instanceof Event.PointToPoint call && call.span().outcome() != Event.Outcome.THREW) {
            Posted posted = new Posted(call);
            queue.add(posted);
            if (call.request() != 0) {
                byRequest.put(call.request(), posted);
            }
        } else if (event instanceof Event.Wait wait) {
            Posted posted = byRequest.remove(wait.request());
            if (posted != null) {
                posted.wait = wait;
            }
        }
        while (!queue.isEmpty() && !byRequest.containsKey(queue.getFirst().call.request())) {
            number(queue.removeFirst());
        }
    }

    void finish() throws IOException {
        while (!queue.isEmpty()) {
            number(queue.removeFirst());
        }
    }

    private void number(Posted posted) throws IOException {
        Event.PointToPoint call = posted.call;
        Event.Wait wait = posted.wait;
        if (wait != null && wait.cancelled()) {
            return;
        }
        if (call.sent() != null) {
            sink.end(true, nextId(call.comm(), true, call.sent()), call.span());
        }
        Event.Message received = wait != null && wait.received() != null ? wait.received() : call.received();
        if (received != null) {
            long id = nextId(call.comm(), false, received);
            Event.Span span = wait == null ? call.span() : wait.span();
            if (span.outcome() == Event.Outcome.RETURNED && (wait != null || call.request() == 0)) {
                sink.end(false, id, span);
            }
        }
    }

    private long nextId(int comm, boolean sends, Event.Message message) {
        int peer = message.peer();
        long count = counts.merge(new Channel(comm, sends, peer, message.tag()), 1L, Long::sum);
        long id = 0;
        for (long part : new long[] {comm, sends ? rank : peer, sends ? peer : rank, message.tag(), count}) {
            id = (id + part + 1) * 0x9E3779B97F4A7C15L;
            id ^= id >>> 29;
        }
        return id;
    }
}
