package io.jmpi.tune.trace;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Who kept whom waiting. A call is <em>delayed</em> from its start until the last of its partners begins the matching call.
 *
 * @param longest by descending delay
 * @param causes the same delays summed by the late rank and its activity, in descending order
 */
public record Delays(List<Delay> longest, List<Cause> causes) {
    /** Only so many of a trace's longest calls are looked into, which bounds the memory. */
    public static final int MOST_CALLS = 50_000;

    /**
     * What a rank did for most of the time for which it was awaited.
     *
     * @param computing whether it computed before the call; else it was in it
     * @param phase in which it mostly was, or empty
     * @param line of the call, or empty
     */
    public record Activity(int rank, boolean computing, String call, String phase, String line) {
        Activity withoutLine() {
            return new Activity(rank, computing, call, phase, "");
        }
    }

    public record Delay(int rank, Event.Span call, long nanos, Activity late) {}

    public record Cause(Activity late, long calls, long nanos) {}

    public static Delays of(Trace trace) throws IOException {
        List<Delay> delays = new DelayFinder(trace).find();
        Map<Activity, Cause> causes = new LinkedHashMap<>();
        delays.forEach(delay -> add(causes, delay.late, 1, delay.nanos));

        // Of short calls only a sample has a line. The rest go to the line that weighs most among their like.
        Map<Activity, Activity> likeliest = new HashMap<>();
        descending(causes).stream()
                .filter(cause -> !cause.late.line.isEmpty())
                .forEach(cause -> likeliest.putIfAbsent(cause.late.withoutLine(), cause.late));
        Map<Activity, Cause> merged = new LinkedHashMap<>();
        causes.forEach((late, cause) -> add(merged, likeliest.getOrDefault(late, late), cause.calls, cause.nanos));
        return new Delays(delays, descending(merged));
    }

    private static void add(Map<Activity, Cause> causes, Activity late, long calls, long nanos) {
        causes.merge(
                late, new Cause(late, calls, nanos), (a, b) -> new Cause(late, a.calls + b.calls, a.nanos + b.nanos));
    }

    private static List<Cause> descending(Map<Activity, Cause> causes) {
        return causes.values().stream()
                .sorted(Comparator.comparingLong(Cause::nanos).reversed())
                .toList();
    }
}
