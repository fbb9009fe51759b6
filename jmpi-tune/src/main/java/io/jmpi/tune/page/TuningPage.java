package io.jmpi.tune.page;

import io.jmpi.tune.page.Html.Colour;
import io.jmpi.tune.session.Outcome;
import io.jmpi.tune.session.Result;
import io.jmpi.tune.session.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The report of a search: how it went, what it chose, and how sure that is. */
public final class TuningPage {
    private static final int MOST_FAILURES = 100;

    private final Document page = new Document("Tuning report");
    private final Result result;

    private TuningPage(Result result) {
        this.result = result;
    }

    public static void write(Path file, Result result) throws IOException {
        new TuningPage(result).compose().write(file);
    }

    private Document compose() {
        page.paragraph(Html.code(result.subject()));
        page.paragraph(Html.of("<strong>{}</strong>", result.verdict()));
        List<Trial> trials = result.trials();
        if (trials.isEmpty()) {
            return page;
        }
        page.hint(Figures.count(trials.size(), "trial") + " over " + Figures.count(result.parameters(), "parameter")
                + ", in " + Figures.seconds(trials.getLast().spentSeconds()) + ".");
        SearchCurve curve = new SearchCurve(result);
        curve.addTo(page);
        addChoices();
        addConfirmation();
        addTechniques(curve.records());
        addFailures();
        return page;
    }

    private void addChoices() {
        page.section("choices", "What each choice gained");
        if (result.choices().isEmpty()) {
            page.paragraph("No change from the defaults was chosen.");
            return;
        }
        page.hint("A choice's gain is how much longer a run takes when that choice alone is taken back. "
                + "Choices depend on each other, so the gains need not add up. A full bar is the defaults' time.");
        Table table = new Table("Parameter", "Default", "Chosen", ">Gain", "", "In the profile");
        for (Result.Choice choice : result.choices()) {
            double gain = choice.gainSeconds();
            table.row(
                    choice.name(),
                    Html.code(choice.defaultValue()),
                    Html.code(choice.value()),
                    gain(choice),
                    Double.isFinite(gain)
                            ? Html.bar(gain / result.defaultSeconds(), choice.kept() ? Colour.GREEN : Colour.GREY)
                            : "",
                    choice.kept() ? "yes" : "no");
        }
        page.add(table.html());
    }

    private static String gain(Result.Choice choice) {
        if (Double.isNaN(choice.gainSeconds())) {
            return "not measured";
        } else if (Double.isInfinite(choice.gainSeconds())) {
            return "fails without it";
        }
        return (choice.atLeast() ? "at least " : "") + Figures.seconds(choice.gainSeconds());
    }

    private void addConfirmation() {
        if (result.winnerRuns().isEmpty()) {
            return;
        }
        page.section("confirmation", "Confirmation");
        List<Double> defaults = result.defaultRuns();
        List<Double> winner = result.winnerRuns();
        int rounds = Math.max(defaults.size(), winner.size());
        if (rounds > 1) {
            page.hint("The defaults and the winner ran in turn. Their noise could explain a gain of "
                    + Figures.seconds(result.noiseSeconds()) + ".");
        }
        double longest = Stream.concat(defaults.stream(), winner.stream())
                .filter(Double::isFinite)
                .reduce(0.0, Math::max);
        Table table = new Table(">Round", "Configuration", ">Time", "");
        for (int round = 0; round < rounds; round++) {
            if (round < defaults.size()) {
                double seconds = defaults.get(round);
                table.row(round + 1, "defaults", Figures.seconds(seconds), Html.bar(seconds / longest, Colour.GREY));
            }
            if (round < winner.size()) {
                double seconds = winner.get(round);
                table.row("", "winner", Figures.seconds(seconds), Html.bar(seconds / longest, Colour.GREEN));
            }
        }
        page.add(table.html());
    }

    private void addTechniques(List<Trial> records) {
        Map<String, List<Trial>> proposed = result.trials().stream()
                .filter(trial -> trial.phase() == Trial.Phase.SEARCH)
                .collect(Collectors.groupingBy(Trial::technique, TreeMap::new, Collectors.toList()));
        if (proposed.isEmpty()) {
            return;
        }
        page.section("techniques", "Techniques");
        page.hint("The search gives more trials to the techniques that have lately found a new best time.");
        int all = proposed.values().stream().mapToInt(List::size).sum();
        List<List<Trial>> busiestFirst = new ArrayList<>(proposed.values());
        busiestFirst.sort(Comparator.comparingInt(trials -> -trials.size()));
        Table table = new Table("Technique", ">Trials", ">Share", "", ">New best times");
        for (List<Trial> trials : busiestFirst) {
            String name = trials.getFirst().technique();
            double share = Figures.share(trials.size(), all);
            long bests = records.stream()
                    .filter(trial -> trial.technique().equals(name))
                    .count();
            table.row(name, Figures.count(trials.size()), Figures.percent(share), Html.bar(share, Colour.BLUE), bests);
        }
        page.add(table.html());
    }

    private void addFailures() {
        List<Trial> failed = result.trials().stream()
                .filter(trial ->
                        !trial.outcome().isFinished() && trial.outcome().status() != Outcome.Status.CUT_SHORT)
                .toList();
        if (failed.isEmpty()) {
            return;
        }
        page.section("failures", "Failed trials");
        if (failed.size() > MOST_FAILURES) {
            page.hint("The first " + MOST_FAILURES + " of " + Figures.count(failed.size()) + ".");
        }
        for (Trial trial : failed.subList(0, Math.min(failed.size(), MOST_FAILURES))) {
            String detail = trial.outcome().detail().strip();
            String cause = detail.lines().findFirst().map(line -> ": " + line).orElse("");
            String changes = SearchCurve.changes(trial, Integer.MAX_VALUE);
            page.folded(
                    SearchCurve.headline(trial) + cause,
                    Html.of("<p>{}</p><p class='warning'>{}</p>", Html.code(changes), Html.code(detail)));
        }
    }
}
