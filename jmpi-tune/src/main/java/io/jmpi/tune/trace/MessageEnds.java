package io.jmpi.tune.trace;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Numbers one rank's ends of messages so that the other ends get the same numbers, without looking at other ranks.
 * Messages do not overtake: the nth send on a channel meets the nth receive that was posted and took from it.
 */
public final class MessageEnds {
    /**
     * One side of a message.
     *
     * @param posted the call that began this end
     * @param completed the call that saw it end, if one did
     */
    public record End(boolean sends, int peer, long id, Event.Span posted, Event.@Nullable Span completed) {}

    private record Channel(int comm, boolean sends, int peer, int tag) {}

    private static final class Posted {
        final Event.PointToPoint call;
        Event.@Nullable Wait wait;

        Posted(Event.PointToPoint call) {
            this.call = call;
        }
    }

    private final int rank;
    private final Consumer<End> sink;
    private final Map<Channel, Long> counts = new HashMap<>();
    private final Map<Long, Posted> byRequest = new HashMap<>();

    /** Only its wait tells what a request received, or that it was cancelled, so later calls queue behind it. */
    private final Deque<Posted> queue = new ArrayDeque<>();

    public MessageEnds(int rank, Consumer<End> sink) {
        this.rank = rank;
        this.sink = sink;
    }

    public void add(Event event) {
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

    public void finish() {
        while (!queue.isEmpty()) {
            number(queue.removeFirst());
        }
    }

    private void number(Posted posted) {
        Event.PointToPoint call = posted.call;
        Event.Wait wait = posted.wait;
        if (wait != null && wait.cancelled()) {
            return;
        }
        Event.Span last = wait == null ? call.span() : wait.span();
        Event.Span completed =
                last.outcome() == Event.Outcome.RETURNED && (wait != null || call.request() == 0) ? last : null;
        Event.Message sent = call.sent();
        if (sent != null) {
            sink.accept(new End(true, sent.peer(), nextId(call.comm(), true, sent), call.span(), completed));
        }
        Event.Message received = wait != null && wait.received() != null ? wait.received() : call.received();
        if (received != null) {
            sink.accept(new End(false, received.peer(), nextId(call.comm(), false, received), call.span(), completed));
        }
    }

    private long nextId(int comm, boolean sends, Event.Message message) {
        int peer = message.peer();
        long count = counts.merge(new Channel(comm, sends, peer, message.tag()), 1L, Long::sum);
        return hash(comm, sends ? rank : peer, sends ? peer : rank, message.tag(), count);
    }

    static long hash(long... parts) {
        long id = 0;
        for (long part : parts) {
            id = (id + part + 1) * 0x9E3779B97F4A7C15L;
            id ^= id >>> 29;
        }
        return id;
    }
}
