package io.jmpi.tune.page;

import io.jmpi.tune.page.Html.Colour;
import io.jmpi.tune.session.Result;
import io.jmpi.tune.session.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Each trial's time, and the best time so far. */
final class SearchCurve {
    private static final int MOST_DOTS = 2000;
    private static final int TIP_CHARACTERS = 400;

    private final double defaultSeconds;
    private final List<Trial> trials;
    private final List<Trial> records = new ArrayList<>();

    SearchCurve(Result result) {
        defaultSeconds = result.defaultSeconds();
        trials = result.trials().stream()
                .filter(trial -> trial.phase() == Trial.Phase.DEFAULTS || trial.phase() == Trial.Phase.SEARCH)
                .toList();
        double best = Double.POSITIVE_INFINITY;
        for (Trial trial : trials) {
            if (trial.outcome().cost() < best) {
                best = trial.outcome().cost();
                records.add(trial);
            }
        }
    }

    /** The trials that were faster than all before them. */
    List<Trial> records() {
        return records;
    }

    void addTo(Document page) {
        page.section("search", "Search curve");
        if (records.isEmpty()) {
            page.paragraph("No trial finished.");
            return;
        }
        double slowest = trials.stream()
                .mapToDouble(trial -> trial.outcome().seconds())
                .filter(Double::isFinite)
                .max()
                .orElseThrow();
        // One very slow trial must not flatten the curve.
        double largest = Math.min(slowest, 2 * records.getFirst().outcome().seconds());
        int first = trials.getFirst().number();
        int last = trials.getLast().number();
        Chart chart = new Chart("Time of each trial", "trial", first, last - first + 1, largest, Figures::seconds);
        if (Double.isFinite(defaultSeconds)) {
            chart.level(defaultSeconds, "grey line dashed");
        }
        int stride = Math.ceilDiv(trials.size(), MOST_DOTS);
        for (int index = 0; index < trials.size(); index += stride) {
            draw(chart, trials.get(index));
        }
        drawBest(chart, last);
        page.hint("Point at a trial for its choices. A time beyond the axis, or a failure, is drawn at the top."
                + (stride > 1 ? " One trial in " + stride + " is drawn, and every new best time." : ""));
        page.legend(
                Html.key(Colour.GREEN, "best so far"),
                Html.key(Colour.GREY, "defaults"),
                Html.key(Colour.BLUE, "finished"),
                Html.key(Colour.ORANGE, "cut short (hollow)"),
                Html.key(Colour.RED, "crashed, or wrong output"));
        page.add(chart.drawing().html());
    }

    private static void draw(Chart chart, Trial trial) {
        double seconds = trial.outcome().seconds();
        switch (trial.outcome().status()) {
            case FINISHED -> dot(chart, trial, seconds, trial.phase() == Trial.Phase.DEFAULTS ? "grey" : "blue");
            case CUT_SHORT -> dot(chart, trial, seconds, "orange hollow");
            case CRASHED, WRONG_OUTPUT -> dot(chart, trial, Double.POSITIVE_INFINITY, "red");
        }
    }

    private void drawBest(Chart chart, int last) {
        Trial start = records.getFirst();
        List<Html> steps = new ArrayList<>();
        steps.add(Html.of(
                "M{} {}", chart.x(start.number()), chart.y(start.outcome().seconds())));
        for (Trial trial : records) {
            steps.add(Html.of(
                    "H{}V{}", chart.x(trial.number()), chart.y(trial.outcome().seconds())));
        }
        steps.add(Html.of("H{}", chart.x(last)));
        chart.drawing().path(Html.join(steps), "green line");
        records.forEach(trial -> dot(chart, trial, trial.outcome().seconds(), "green"));
    }

    private static void dot(Chart chart, Trial trial, double seconds, String classes) {
        String tip = headline(trial) + "\n" + changes(trial, TIP_CHARACTERS);
        chart.drawing().dot(chart.x(trial.number()), chart.y(seconds), classes, tip);
    }

    static String headline(Trial trial) {
        String ending = switch (trial.outcome().status()) {
            case FINISHED -> " took ";
            case CUT_SHORT -> " was cut short after ";
            case CRASHED -> " crashed after ";
            case WRONG_OUTPUT -> " gave wrong output after ";
        };
        return "Trial " + trial.number() + (trial.technique().isEmpty() ? "" : " (" + trial.technique() + ")") + ending
                + Figures.seconds(trial.outcome().seconds());
    }

    static String changes(Trial trial, int mostCharacters) {
        Map<String, String> sorted = new TreeMap<>(trial.changes());
        String lines = sorted.entrySet().stream()
                .map(change -> change.getKey() + " = " + change.getValue())
                .collect(Collectors.joining("\n"));
        if (lines.codePointCount(0, lines.length()) > mostCharacters) {
            return lines.substring(0, lines.offsetByCodePoints(0, mostCharacters)) + "...";
        }
        return lines.isEmpty() ? "the defaults" : lines;
    }
}
