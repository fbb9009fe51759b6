package io.jmpi.bench;

import java.io.PrintStream;
import java.util.Locale;
import java.util.OptionalDouble;

/** Prints results as text, each row as soon as it is measured. */
final class Table {
    private static final String ROW = "%-10s %-10s %9s %13s %13s %13s";

    private final PrintStream out;

    Table(PrintStream out) {
        this.out = out;
    }

    void heading(Plan plan, int ranks) {
        String job = " on " + ranks + " ranks, jmpi.progress=" + plan.progressMode();
        switch (plan.benchmark()) {
            case OVERLAP -> {
                out.println("Overlap" + job);
                out.println(
                        "The share of a transfer that computation can fill without slowing it, when one rank computes and when all do;");
                out.println("and the share that is hidden behind a computation three times as long, on one rank.");
                out.println(format(
                        ROW + " %9s",
                        "operation",
                        "first",
                        "size",
                        "transfer",
                        "one computes",
                        "all compute",
                        "hidden"));
            }
            case PROGRESS -> {
                out.println("Progress" + job);
                out.println("The share of a wait that a delay with no library call removes (-: nothing to wait for).");
                out.println(
                        format(ROW + " %9s", "operation", "first", "size", "wait", "delay", "wait after", "progress"));
            }
        }
    }

    void row(Scenario scenario, Overlap overlap) {
        out.println(cells(
                        scenario,
                        time(overlap.transferNanos()),
                        percent(overlap.percent()),
                        percent(overlap.percentAllComputing()))
                + format(" %9s", percent(overlap.percentHidden())));
    }

    void row(Scenario scenario, Progress progress) {
        OptionalDouble percent = progress.percent();
        String times = cells(
                scenario,
                time(progress.waitNanos()),
                time(progress.delayNanos()),
                time(progress.waitAfterDelayNanos()));
        out.println(times + format(" %9s", percent.isPresent() ? percent(percent.getAsDouble()) : "-"));
    }

    private static String cells(Scenario scenario, String left, String middle, String right) {
        return format(ROW, scenario.operation().label(), first(scenario), size(scenario.bytes()), left, middle, right);
    }

    private static String first(Scenario scenario) {
        return switch (scenario.operation()) {
            case SEND -> scenario.timedRankFirst() ? "sender" : "receiver";
            case RECEIVE, BCAST -> scenario.timedRankFirst() ? "receiver" : "sender";
            case ALLREDUCE, ALLTOALL -> scenario.timedRankFirst() ? "timed rank" : "others";
        };
    }

    private static String size(int bytes) {
        if (bytes % (1 << 20) == 0) {
            return (bytes >> 20) + " MiB";
        }
        return bytes % (1 << 10) == 0 ? (bytes >> 10) + " KiB" : bytes + " B";
    }

    private static String time(double nanos) {
        return format("%.1f us", nanos / 1000);
    }

    private static String percent(double percent) {
        return format("%.0f%%", percent);
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
