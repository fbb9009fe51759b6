package io.jmpi.tune.page;

import io.jmpi.tune.trace.Delays;
import io.jmpi.tune.trace.Summary;
import io.jmpi.tune.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A trace in a few lines, for the terminal and for the top of its page. */
public final class TraceText {
    private static final int MOST_OPERATIONS = 5;
    private static final String ROW = "  %-22s %12s %10s %7s";

    private TraceText() {}

    public static List<String> lines(Trace trace, Summary summary, Delays delays) {
        List<String> lines = new ArrayList<>(overview(trace, summary));
        culprit(trace, delays).ifPresent(lines::add);
        lines.add(ROW.formatted("operation", "calls", "time", "share"));
        long all = nanosInCalls(summary);
        summary.operations().stream()
                .limit(MOST_OPERATIONS)
                .forEach(operation -> lines.add(ROW.formatted(
                        operation.name(),
                        Figures.count(operation.calls()),
                        Figures.nanos(operation.nanos()),
                        Figures.percent(Figures.share(operation.nanos(), all)))));
        return lines;
    }

    static List<String> overview(Trace trace, Summary summary) {
        List<Trace.Rank> present = trace.ranks().stream()
                .filter(rank -> rank.ending() != Trace.Ending.MISSING)
                .toList();
        long hosts = present.stream().map(Trace.Rank::host).distinct().count();
        long end = present.stream().mapToLong(Trace.Rank::end).max().orElse(0);
        long calls = summary.operations().stream()
                .mapToLong(Summary.Operation::calls)
                .sum();
        long recorded =
                summary.ranks().stream().mapToLong(Summary.RankTime::nanos).sum();
        long messages =
                summary.pairs().stream().mapToLong(Summary.Pair::messages).sum();
        long bytes = summary.pairs().stream().mapToLong(Summary.Pair::bytes).sum();
        int ranks = trace.ranks().size();
        List<String> sentences = new ArrayList<>();
        sentences.add((present.size() < ranks ? Figures.count(present.size()) + " of " : "")
                + Figures.count(ranks, "rank") + " on " + Figures.count(hosts, "host") + " made "
                + Figures.count(calls, "call") + " in " + Figures.nanos(end) + ", and spent "
                + Figures.percent(Figures.share(nanosInCalls(summary), recorded)) + " of the time in them.");
        Summary.Traffic own = summary.pointToPoint();
        sentences.add("Point to point: " + traffic(own.bytes(), own.messages()) + ".");
        if (messages > own.messages()) {
            sentences.add("To neighbours, and inside other calls: "
                    + traffic(bytes - own.bytes(), messages - own.messages()) + ".");
        }
        List<Summary.RankTime> byWaiting = present.stream()
                .map(rank -> summary.ranks().get(rank.rank()))
                .sorted(Comparator.comparingDouble(TraceText::waitingShare))
                .toList();
        if (byWaiting.size() > 1) {
            sentences.add(
                    "Waiting: from " + waiting(byWaiting.getFirst()) + " to " + waiting(byWaiting.getLast()) + ".");
        }
        return sentences;
    }

    private static String traffic(long bytes, long messages) {
        return Figures.bytes(bytes) + " in " + Figures.count(messages, "message");
    }

    /** A late rank that was itself waiting is not the origin of the delay. */
    static Optional<String> culprit(Trace trace, Delays delays) {
        return delays.causes().stream()
                .filter(cause -> cause.late().computing())
                .findFirst()
                .map(cause -> "The others waited longest for "
                        + name(trace.ranks().get(cause.late().rank())) + ": " + Figures.nanos(cause.nanos())
                        + " in all, while it was " + doing(cause.late()) + ".");
    }

    static String doing(Delays.Activity late) {
        String phase = late.phase().isEmpty() ? "" : " in the phase \"" + late.phase() + "\"";
        String call = call(late.call(), late.line());
        return late.computing() ? "computing" + phase + " before " + call : "in " + call + phase;
    }

    static String call(String name, String line) {
        return line.isEmpty() ? name : name + " at " + line;
    }

    static long nanosInCalls(Summary summary) {
        return summary.ranks().stream()
                .mapToLong(Summary.RankTime::inCallsNanos)
                .sum();
    }

    static double waitingShare(Summary.RankTime time) {
        return Figures.share(time.waitingNanos(), time.nanos());
    }

    static String name(Trace.Rank rank) {
        return "rank " + rank.rank() + (rank.host().isEmpty() ? "" : " on " + rank.host());
    }

    static String ending(Trace.Rank rank) {
        return switch (rank.ending()) {
            case COMPLETE -> "complete";
            case CUT_OFF -> "cut off";
            case STOPPED -> "stopped early";
            case MISSING -> "missing";
        };
    }

    private static String waiting(Summary.RankTime time) {
        return Figures.percent(waitingShare(time)) + " (rank " + time.rank() + ")";
    }
}
