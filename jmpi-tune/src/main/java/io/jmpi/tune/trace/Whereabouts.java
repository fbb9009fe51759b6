package io.jmpi.tune.trace;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where in the program the time of a trace went.
 *
 * @param lines by descending time, in the calls and before them together
 * @param phases by descending time
 */
public record Whereabouts(List<Line> lines, List<Phase> phases) {
    /**
     * The calls of one name from one source line, summed over the ranks. Each sampled call stands for those like it that were
     * not, so the figures are estimates where calls follow each other closely.
     *
     * @param beforeNanos the computation between each of them and the thread's previous call
     * @param busiest the rank with most of that, which had {@code busiestNanos}
     */
    public record Line(String line, String call, long inCallsNanos, long beforeNanos, int busiest, long busiestNanos) {}

    /** As a {@link Line}, but exact, and without the time of the phases inside it. */
    public record Phase(String name, long inCallsNanos, long computingNanos, int busiest, long busiestNanos) {}

    private record Site(String line, String call) {}

    private static final class Tally {
        long inCalls;
        long computing;
        int busiest;
        long busiestNanos;

        void addRank(int rank, Tally own) {
            inCalls += own.inCalls;
            computing += own.computing;
            if (own.computing > busiestNanos) {
                busiest = rank;
                busiestNanos = own.computing;
            }
        }
    }

    public static Whereabouts of(Trace trace) throws IOException {
        Map<Site, Tally> sites = new LinkedHashMap<>();
        Map<String, Tally> phases = new LinkedHashMap<>();
        for (Trace.Rank rank : trace.ranks()) {
            Map<Site, Tally> ownSites = new LinkedHashMap<>();
            Map<String, Tally> ownPhases = new LinkedHashMap<>();
            Map<Integer, Long> lastEnds = new HashMap<>();
            trace.read(
                    rank.rank(),
                    event -> {
                        Event.Span span = event.span();
                        addSample(ownSites, span, lastEnds.put(span.thread(), span.end()), rank.start());
                        if (!span.source().phase().isEmpty()) {
                            Tally phase = tally(ownPhases, span.source().phase());
                            phase.inCalls += span.nanos();
                            phase.computing -= span.nanos();
                        }
                    },
                    stretch -> tally(ownPhases, stretch.phase()).computing += stretch.end() - stretch.start());
            ownSites.forEach((site, own) -> tally(sites, site).addRank(rank.rank(), own));
            ownPhases.forEach((name, own) -> tally(phases, name).addRank(rank.rank(), own));
        }
        return new Whereabouts(
                byTime(
                        sites,
                        (site, sum) -> new Line(
                                site.line, site.call, sum.inCalls, sum.computing, sum.busiest, sum.busiestNanos)),
                byTime(
                        phases,
                        (name, sum) -> new Phase(name, sum.inCalls, sum.computing, sum.busiest, sum.busiestNanos)));
    }

    private static void addSample(Map<Site, Tally> sites, Event.Span span, @Nullable Long lastEnd, long rankStart) {
        if (span.source().line().isEmpty()) {
            return;
        }
        long before = span.start() - (lastEnd == null ? rankStart : lastEnd);
        double weight = Math.max(1, span.source().certainNanos() / Math.max(1.0, (double) (before + span.nanos())));
        Tally site = tally(sites, new Site(span.source().line(), span.name()));
        site.inCalls += Math.round(weight * (double) span.nanos());
        boolean threadMayBeYounger = lastEnd == null && span.thread() > 0;
        site.computing += threadMayBeYounger ? 0 : Math.round(weight * (double) before);
    }

    private static <K> Tally tally(Map<K, Tally> tallies, K key) {
        return tallies.computeIfAbsent(key, _ -> new Tally());
    }

    private static <K, R> List<R> byTime(Map<K, Tally> tallies, BiFunction<K, Tally, R> row) {
        return tallies.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().inCalls - entry.getValue().computing))
                .map(entry -> row.apply(entry.getKey(), entry.getValue()))
                .toList();
    }
}
