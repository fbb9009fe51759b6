package io.jmpi.tune.trace;

import io.jmpi.core.schedule.Collective;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of a rank. The time between two events of a thread is its computation. A {@code comm} is an index into
 * {@link Trace#communicators()}. A {@code request} is 0 for a blocking call; any other is unique within its rank, and
 * comes again in the {@link Wait} that ends it. Each start of a persistent request is a request of its own.
 */
public sealed interface Event {
    Span span();

    /**
     * What every call has.
     *
     * @param name the operation, such as "isend", "allreduce", "iallreduce", "allreduce-start" or "wait"
     * @param thread numbered from 0 within the rank
     * @param start nanoseconds since the first rank began to record
     * @param end equals {@code start} if the call did not finish
     */
    record Span(String name, int thread, long start, long end, Outcome outcome, Source source) {
        public long nanos() {
            return end - start;
        }
    }

    /**
     * Where in the program a call comes from.
     *
     * @param phase empty outside all phases
     * @param line as in a stack trace, or empty
     * @param certainNanos how long the call had to take to be sure of its line: {@link io.jmpi.trace.TraceFormat#lineNanos}
     */
    record Source(Part part, String phase, String line, long certainNanos) {
        public static final Source UNKNOWN = new Source(Part.WHOLE, "", "", 0);
    }

    /** One call of the program's, such as {@code dup}, may consist of several events, which all have its name. */
    enum Part {
        WHOLE,
        FIRST,
        LATER
    }

    enum Outcome {
        RETURNED,
        THREW,
        /** The rank was still in the call when its file was last written. */
        UNFINISHED
    }

    /** One direction of a point-to-point call. {@code peer} is a rank of the world, or {@link #ANY}. */
    record Message(int peer, int tag, long bytes) {
        /** A wildcard source or tag. */
        public static final int ANY = -1;
    }

    /**
     * A send, a receive or both. A side is null if the call has none, or addresses PROC_NULL.
     *
     * @param received what arrived, if a blocking call returned; else what was posted, with the buffer's capacity
     */
    record PointToPoint(
            Span span,
            int comm,
            long request,
            @Nullable Message sent,
            @Nullable Message received,
            boolean synchronous) implements Event {}

    /**
     * A collective. Neighbourhood collectives and alltoallw count as ALLTOALLV, under their own names.
     *
     * @param root a rank of the communicator; 0 where the operation has none
     * @param bytes as {@link io.jmpi.core.schedule.Call#bytes()}
     * @param inputBytes for each rank of the communicator, where {@link Collective} has input blocks; else empty
     * @param outputBytes the same for output blocks
     */
    record CollectiveCall(
            Span span,
            int comm,
            long request,
            Collective collective,
            int root,
            long bytes,
            int elementBytes,
            boolean commutative,
            List<Long> inputBytes,
            List<Long> outputBytes)
            implements Event {}

    /**
     * A wait, or a test that succeeded.
     *
     * @param request 0 if it ended none, as a wait that timed out; it may name a request that an {@link Other} started
     * @param received what arrived, if the request received a message
     * @param cancelled whether the request, or a part of it, was withdrawn and moved nothing
     */
    record Wait(Span span, long request, @Nullable Message received, boolean cancelled) implements Event {}

    /** Any other call, known by its name only. */
    record Other(Span span, long request) implements Event {}
}
