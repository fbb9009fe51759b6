package io.jmpi.tune.trace;

import io.jmpi.core.schedule.Collective;
import java.io.IOException;
import java.util.List;

/**
 * The totals of a trace. A size class is a number of bytes rounded up to a power of two, or 0.
 *
 * @param pairs the messages of point-to-point calls, of neighbourhood collectives and of calls that consist of messages, by sender and then receiver
 * @param pointToPoint those of the program's own point-to-point calls
 * @param messageSizes the same messages, by ascending size class
 * @param collectives by operation, communicator size and size class
 * @param operations by descending time
 * @param ranks indexed by rank
 */
public record Summary(
        List<Pair> pairs,
        Traffic pointToPoint,
        List<Size> messageSizes,
        List<CollectiveUse> collectives,
        List<Operation> operations,
        List<RankTime> ranks) {
    public record Pair(int from, int to, long messages, long bytes) {}

    public record Traffic(long messages, long bytes) {}

    public record Size(long sizeClass, long messages, long bytes) {}

    /**
     * Calls, bytes and time are summed over the ranks. The time includes the waits for the calls' requests. The size of
     * an uneven call is that of its mean block.
     */
    public record CollectiveUse(
            Collective collective, int commSize, long sizeClass, long calls, long bytes, long nanos) {}

    /** Summed over the ranks. */
    public record Operation(String name, long calls, long bytes, long nanos, long longestNanos) {}

    /**
     * How a rank spent its time.
     *
     * @param nanos from the start of the rank's record to its end
     * @param inCallsNanos in any call, summed over the rank's threads
     * @param waitingNanos the part of that in calls that block: all but those that start a request
     */
    public record RankTime(int rank, long nanos, long inCallsNanos, long waitingNanos) {}

    /** Reads the whole trace once, in memory that does not grow with its length. */
    public static Summary of(Trace trace) throws IOException {
        return new Totals(trace).sum();
    }

    /** The bytes of {@link #pairs}, as [from][to]. */
    public long[][] bytes() {
        long[][] matrix = new long[ranks.size()][ranks.size()];
        pairs.forEach(pair -> matrix[pair.from()][pair.to()] = pair.bytes());
        return matrix;
    }

    /** The messages of {@link #pairs}, as [from][to]. */
    public long[][] messages() {
        long[][] matrix = new long[ranks.size()][ranks.size()];
        pairs.forEach(pair -> matrix[pair.from()][pair.to()] = pair.messages());
        return matrix;
    }

    public static long sizeClass(long bytes) {
        return bytes <= 1 ? bytes : Long.highestOneBit(bytes - 1) << 1;
    }
}
