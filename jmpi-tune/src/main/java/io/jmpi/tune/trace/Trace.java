package io.jmpi.tune.trace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the ranks of one job did. */
public interface Trace {
    /** How a rank's record ends. */
    enum Ending {
        /** The rank left its job. */
        COMPLETE,
        /** The rank died, or still runs. */
        CUT_OFF,
        /** Recording stopped, at the size limit or on a full disk, and the rank went on. */
        STOPPED,
        /** There is no file for the rank. */
        MISSING
    }

    /** Times are as in {@link Event.Span}. A missing rank has an empty host and no events. */
    record Rank(int rank, String host, long start, long end, int threads, long events, Ending ending) {}

    /** {@code members} holds the world's rank for each rank of the communicator. */
    record Communicator(List<Integer> members) {}

    /** A time in which a thread was in a phase, and in none inside it. The name has those of the phases around it. */
    record Stretch(String phase, int thread, long start, long end) {}

    /** Indexed by rank of the world. */
    List<Rank> ranks();

    /** The same index means the same communicator on all ranks. The world is number 0. */
    List<Communicator> communicators();

    /** Whether the ranks outnumbered their cores. */
    default boolean crowded() {
        return false;
    }

    /** Sentences for the user about what is missing or cut off. Empty if the trace is whole. */
    List<String> warnings();

    /** Streams a rank's events. Those of one thread come in order, and do not overlap. */
    void read(int rank, Consumer<? super Event> sink) throws IOException;

    /** Also streams the rank's phases. Those up to a call's start come before the call. */
    default void read(int rank, Consumer<? super Event> sink, Consumer<Stretch> phases) throws IOException {
        read(rank, sink);
    }

    /** All events of a rank, in which a non-blocking receive shows the message that it got in the end. */
    default List<Event> load(int rank) throws IOException {
        List<Event> events = new ArrayList<>();
        Map<Long, Integer> posted = new HashMap<>();
        read(rank, event -> {
            if (event instanceof Event.PointToPoint call && call.request() != 0 && call.received() != null) {
                posted.put(call.request(), events.size());
            } else if (event instanceof Event.Wait wait && wait.span().outcome() == Event.Outcome.RETURNED) {
                Integer at = posted.remove(wait.request());
                if (at != null && events.get(at) instanceof Event.PointToPoint call) {
                    events.set(
                            at,
                            new Event.PointToPoint(
                                    call.span(),
                                    call.comm(),
                                    call.request(),
                                    call.sent(),
                                    wait.received(),
                                    call.synchronous()));
                }
            }
            events.add(event);
        });
        return events;
    }
}
