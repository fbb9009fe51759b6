package io.jmpi.tune.bound;

import io.jmpi.tune.schedule.ScheduleProblem;
import java.util.List;

/**
 * Numbers of steps that no schedule of a problem can beat.
 *
 * @param all the bounds that apply to the problem's pattern, the simplest argument first
 */
public record LowerBounds(List<Bound> all) {
    /** One argument, and the steps that it proves necessary. */
    public record Bound(String name, int steps) {}

    /**
     * The result depends on the problem alone: the work is limited by count, never by the clock.
     *
     * @throws IllegalArgumentException if a sender has no path to a receiver
     */
    public static LowerBounds of(ScheduleProblem problem) {
        Traffic traffic = new Traffic(problem);
        // First, because it refuses a problem that has no schedule, which the others take for granted.
        int distance = traffic.hopsPerChannel();
        int ports = traffic.messagesPerPort();
        Cuts cuts = new Cuts(traffic);
        return new LowerBounds(
                switch (problem.pattern()) {
                    case BROADCAST ->
                        List.of(
                                new Bound("ports", ports),
                                new Bound("growth", Growth.steps(traffic)),
                                new Bound("cut", cuts.crossingBound()),
                                new Bound("first step", cuts.firstStepBound()));
                    case SCATTER -> {
                        // Both are special cases of congestion: lengths of 1 on a cut's channels, or on all.
                        int known = Math.max(cuts.crossingBound(), distance);
                        yield List.of(
                                new Bound("ports", ports),
                                new Bound("cut", cuts.crossingBound()),
                                new Bound("distance", distance),
                                new Bound("congestion", new Congestion(traffic).improve(known, ports)));
                    }
                });
    }

    /** The largest bound; of equal ones, the simplest. */
    public Bound binding() {
        Bound largest = all.getFirst();
        for (Bound bound : all) {
            if (bound.steps() > largest.steps()) {
                largest = bound;
            }
        }
        return largest;
    }

    public int steps() {
        return binding().steps();
    }
}
