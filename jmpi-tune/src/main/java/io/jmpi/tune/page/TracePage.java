package io.jmpi.tune.page;

import io.jmpi.tune.page.Html.Colour;
import io.jmpi.tune.trace.Delays;
import io.jmpi.tune.trace.Summary;
import io.jmpi.tune.trace.Trace;
import io.jmpi.tune.trace.Whereabouts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** The report of a trace: where the time went, what was sent, between whom, and who waited. */
public final class TracePage {
    private static final int HEAVIEST_PAIRS = 10;

    private final Document page = new Document("Trace report");
    private final Trace trace;
    private final Summary summary;

    private TracePage(Trace trace, Summary summary) {
        this.trace = trace;
        this.summary = summary;
    }

    /** The name says which trace it is, such as by its folder. */
    public static void write(Path file, String name, Trace trace, Summary summary, Delays delays) throws IOException {
        new TracePage(trace, summary).compose(name, delays).write(file);
    }

    private Document compose(String name, Delays delays) throws IOException {
        page.paragraph(Html.code(name));
        trace.warnings().forEach(page::warning);
        page.paragraph(String.join(" ", TraceText.overview(trace, summary)));
        TraceText.culprit(trace, delays)
                .ifPresent(sentence -> page.paragraph(Html.of("<strong>{}</strong>", sentence)));
        ProgramSections program = new ProgramSections(page, trace);
        program.addDelays(delays);
        new RankStrips(trace).addTo(page);
        Whereabouts where = Whereabouts.of(trace);
        program.addPhases(where.phases());
        program.addLines(where.lines());
        addOperations();
        addSizes();
        addTraffic();
        addWaiting();
        return page;
    }

    private void addOperations() {
        page.section("operations", "Time per operation");
        page.hint("Summed over the ranks. A share is of the time in all calls. "
                + "The time that a non-blocking operation is waited for counts under the wait.");
        long all = TraceText.nanosInCalls(summary);
        Table table = new Table("Operation", ">Calls", ">Time", ">Share", "", ">Mean", ">Longest", ">Data");
        for (Summary.Operation operation : summary.operations()) {
            double share = Figures.share(operation.nanos(), all);
            table.row(
                    operation.name(),
                    Figures.count(operation.calls()),
                    Figures.nanos(operation.nanos()),
                    Figures.percent(share),
                    Html.bar(share, Colour.BLUE),
                    Figures.nanos(operation.nanos() / operation.calls()),
                    Figures.nanos(operation.longestNanos()),
                    Figures.bytes(operation.bytes()));
        }
        page.add(table.html());
    }

    private void addSizes() {
        page.section("sizes", "Message sizes");
        page.hint("A size is rounded up to a power of two.");
        List<Summary.Size> sizes = summary.messageSizes();
        if (!sizes.isEmpty()) {
            long messages = sizes.stream().mapToLong(Summary.Size::messages).sum();
            long bytes = sizes.stream().mapToLong(Summary.Size::bytes).sum();
            Table table = new Table(">Rank to rank, up to", ">Messages", "", ">Data", "");
            for (Summary.Size size : sizes) {
                table.row(
                        Figures.bytes(size.sizeClass()),
                        Figures.count(size.messages()),
                        Html.bar(Figures.share(size.messages(), messages), Colour.BLUE),
                        Figures.bytes(size.bytes()),
                        Html.bar(Figures.share(size.bytes(), bytes), Colour.GREEN));
            }
            page.add(table.html());
        }
        List<Summary.CollectiveUse> uses = summary.collectives();
        if (!uses.isEmpty()) {
            long nanos = uses.stream().mapToLong(Summary.CollectiveUse::nanos).sum();
            Table table = new Table("Collective", ">Ranks", ">Up to", ">Calls of all ranks", ">Time, with waits", "");
            for (Summary.CollectiveUse use : uses) {
                table.row(
                        use.collective().label(),
                        Figures.count(use.commSize()),
                        Figures.bytes(use.sizeClass()),
                        Figures.count(use.calls()),
                        Figures.nanos(use.nanos()),
                        Html.bar(Figures.share(use.nanos(), nanos), Colour.BLUE));
            }
            page.add(table.html());
        }
    }

    private void addTraffic() throws IOException {
        page.section("traffic", "Who talks to whom");
        if (summary.pairs().isEmpty()) {
            page.paragraph("The trace has no point-to-point messages.");
        } else {
            addPairs();
        }
        if (AllToAllTraffic.occursIn(summary)) {
            AllToAllTraffic.of(trace).addTo(page, "Bytes addressed to other ranks in all-to-all calls");
        }
    }

    private void addPairs() {
        HeatMap map = new HeatMap(trace.ranks().size(), "message");
        summary.pairs().forEach(pair -> map.add(pair.from(), pair.to(), pair.messages(), pair.bytes()));
        map.addTo(
                page,
                "Bytes from rank to rank, by point-to-point calls, neighbourhood collectives and calls on objects");
        Table table = new Table("Heaviest pairs: from", "To", ">Messages", ">Data");
        summary.pairs().stream()
                .sorted(Comparator.comparingLong(Summary.Pair::bytes).reversed())
                .limit(HEAVIEST_PAIRS)
                .forEach(pair -> table.row(
                        name(pair.from()),
                        name(pair.to()),
                        Figures.count(pair.messages()),
                        Figures.bytes(pair.bytes())));
        page.add(table.html());
    }

    private void addWaiting() {
        page.section("waiting", "Waiting per rank");
        page.hint("Waiting is the time in calls that block, moving their data included. "
                + "A rank that waits little while the others wait much is the one that holds them up.");
        page.legend(
                Html.key(Colour.ORANGE, "waiting"),
                Html.key(Colour.BLUE, "starting non-blocking operations"),
                Html.key(Colour.FAINT, "computing"));
        List<Summary.RankTime> times = summary.ranks();
        double longest = times.stream()
                .mapToLong(time -> Math.max(time.nanos(), time.inCallsNanos()))
                .max()
                .orElse(0);
        Chart chart =
                new Chart("Time of each rank", "rank", 0, times.size(), longest, tick -> Figures.seconds(tick / 1e9));
        Table table = new Table(">Rank", "Host", ">Recorded", ">In calls", ">Waiting", ">Share", "Record");
        for (Summary.RankTime time : times) {
            Trace.Rank rank = trace.ranks().get(time.rank());
            String waiting = Figures.nanos(time.waitingNanos());
            String recorded = Figures.nanos(time.nanos());
            String tip = name(rank.rank()) + " waited " + waiting + " of " + recorded;
            chart.column(rank.rank(), 0, time.waitingNanos(), Colour.ORANGE, tip);
            chart.column(rank.rank(), time.waitingNanos(), time.inCallsNanos(), Colour.BLUE, tip);
            chart.column(
                    rank.rank(), time.inCallsNanos(), Math.max(time.nanos(), time.inCallsNanos()), Colour.FAINT, tip);
            table.row(
                    rank.rank(),
                    rank.host(),
                    recorded,
                    Figures.nanos(time.inCallsNanos()),
                    waiting,
                    Figures.percent(TraceText.waitingShare(time)),
                    TraceText.ending(rank));
        }
        List<Trace.Rank> incomplete = trace.ranks().stream()
                .filter(rank -> rank.ending() != Trace.Ending.COMPLETE)
                .toList();
        for (Trace.Rank rank : incomplete) {
            String note = name(rank.rank()) + ": " + TraceText.ending(rank);
            chart.drawing().dot(chart.x(rank.rank()), chart.y((double) (rank.end() - rank.start())), "red", note);
        }
        page.add(chart.drawing().html());
        if (!incomplete.isEmpty()) {
            page.hint("A red dot marks a rank whose record is missing or ends early.");
        }
        page.folded("Figures", table.html());
    }

    private String name(int rank) {
        return TraceText.name(trace.ranks().get(rank));
    }
}
