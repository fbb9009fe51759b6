package io.jmpi.tune.page;

import io.jmpi.tune.trace.Delays;
import io.jmpi.tune.trace.Trace;
import io.jmpi.tune.trace.Whereabouts;
import java.util.List;
import java.util.stream.Stream;

/** The parts of a trace's page that point into the program: who was late and where, and the time by line and by phase. */
final class ProgramSections {
    private static final int ORIGINS = 4;
    private static final int PASSED_ON = 2;
    private static final int WAITS = 10;
    private static final int ROWS = 30;

    private final Document page;
    private final Trace trace;

    ProgramSections(Document page, Trace trace) {
        this.page = page;
        this.trace = trace;
    }

    void addDelays(Delays delays) {
        if (delays.causes().isEmpty()) {
            return;
        }
        page.section("late", "Who was late");
        page.hint(
                "A rank is late if another has begun a call that needs it. Its delays are summed over the ranks that waited."
                        + " A late rank that was itself in a call only passes a delay on, and comes last.");
        Table causes = new Table("Late rank", "What it was doing", ">Calls delayed", ">Delay");
        Stream.concat(
                        delays.causes().stream()
                                .filter(cause -> cause.late().computing())
                                .limit(ORIGINS),
                        delays.causes().stream()
                                .filter(cause -> !cause.late().computing())
                                .limit(PASSED_ON))
                .forEach(cause -> causes.row(
                        name(cause.late().rank()),
                        TraceText.doing(cause.late()),
                        Figures.count(cause.calls()),
                        Figures.nanos(cause.nanos())));
        page.add(causes.html());
        Table waits = new Table("Rank", "Waited in", ">From", ">For", "Late rank", "What it was doing");
        delays.longest().stream()
                .limit(WAITS)
                .forEach(delay -> waits.row(
                        delay.rank(),
                        TraceText.call(
                                delay.call().name(), delay.call().source().line()),
                        Figures.nanos(delay.call().start()),
                        Figures.nanos(delay.nanos()),
                        delay.late().rank(),
                        TraceText.doing(delay.late())));
        page.folded("The longest waits", waits.html());
    }

    void addLines(List<Whereabouts.Line> lines) {
        if (lines.isEmpty()) {
            return;
        }
        page.section("lines", "Time by source line");
        page.hint(
                "Summed over the ranks. Computing counts under the line of the next call. Calls that follow each other"
                        + " within some milliseconds are sampled, so their times are estimates." + cut(lines));
        Table table = new Table("Line", "Call", ">In the call", ">Computing before it", ">Most computing");
        lines.stream()
                .limit(ROWS)
                .forEach(line -> table.row(
                        line.line(),
                        line.call(),
                        Figures.nanos(line.inCallsNanos()),
                        Figures.nanos(line.beforeNanos()),
                        most(line.busiest(), line.busiestNanos())));
        page.add(table.html());
    }

    void addPhases(List<Whereabouts.Phase> phases) {
        if (phases.isEmpty()) {
            return;
        }
        page.section("phases", "Time by phase");
        page.hint("Summed over the ranks. A phase's time is without that of the phases inside it." + cut(phases));
        Table table = new Table("Phase", ">In calls", ">Computing", ">Most computing");
        phases.stream()
                .limit(ROWS)
                .forEach(phase -> table.row(
                        phase.name(),
                        Figures.nanos(phase.inCallsNanos()),
                        Figures.nanos(phase.computingNanos()),
                        most(phase.busiest(), phase.busiestNanos())));
        page.add(table.html());
    }

    private static String cut(List<?> rows) {
        return rows.size() > ROWS ? " These are the " + ROWS + " longest of " + Figures.count(rows.size()) + "." : "";
    }

    private static String most(int rank, long nanos) {
        return nanos == 0 ? "" : Figures.nanos(nanos) + " on rank " + rank;
    }

    private String name(int rank) {
        return TraceText.name(trace.ranks().get(rank));
    }
}
