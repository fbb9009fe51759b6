package io.jmpi.cli.tune;

import io.jmpi.text.TextFiles;
import io.jmpi.tune.page.TuningPage;
import io.jmpi.tune.session.Result;
import io.jmpi.tune.session.Trial;
import io.jmpi.tune.session.Wording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the user sees of a search: a line for each trial, the verdict, the profile and the page. */
final class TuneReport {
    static final String PROFILE = "tuned.profile";

    static final String COLUMNS = "trial step       time                  what differs from the defaults";
    private static final String PAGE = "report.html";

    private final TuneTarget target;
    private final boolean showsEveryTrial;
    private double best = Double.POSITIVE_INFINITY;

    /** @param showsEveryTrial or else only those that are the best so far, since a simulation makes thousands */
    TuneReport(TuneTarget target, boolean showsEveryTrial) {
        this.target = target;
        this.showsEveryTrial = showsEveryTrial;
    }

    void progress(Trial trial) {
        if (showsEveryTrial || trial.outcome().cost() < best) {
            System.err.printf(
                    Locale.ROOT,
                    "%4d  %-9s  %-20s  %s%n",
                    trial.number(),
                    trial.phase().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                    Wording.outcome(trial.outcome()),
                    Wording.changes(shown(trial.changes())));
        }
        best = Math.min(best, trial.outcome().cost());
    }

    void finish(Result result, Path folder) throws IOException {
        Map<String, String> notes = new LinkedHashMap<>();
        for (Result.Choice choice : result.choices()) {
            if (choice.kept()) {
                notes.put(choice.name(), Wording.gain(choice));
            }
        }
        List<String> heading = new ArrayList<>(
                ("Made by jmpi tune, in " + result.trials().size() + " trials, for: " + target.subject())
                        .lines()
                        .toList());
        heading.add(result.verdict());
        heading.add(target.times());
        Path profile = folder.resolve(PROFILE);
        TextFiles.write(profile, target.profile(result.changes(), heading, notes));
        TuningPage.write(folder.resolve(PAGE), shown(result));
        System.out.println(result.verdict());
        shown(result.changes())
                .forEach((name, value) ->
                        System.out.println("  " + name + " = " + Wording.brief(value) + "  (" + notes.get(name) + ")"));
        System.out.println("Profile: " + profile + "\nReport:  " + folder.resolve(PAGE));
    }

    private Map<String, String> shown(Map<String, String> changes) {
        Map<String, String> shown = new LinkedHashMap<>(changes);
        shown.replaceAll(target::shown);
        return shown;
    }

    private Result shown(Result result) {
        List<Trial> trials = result.trials().stream()
                .map(trial -> new Trial(
                        trial.number(),
                        trial.phase(),
                        trial.technique(),
                        shown(trial.changes()),
                        trial.outcome(),
                        trial.spentSeconds()))
                .toList();
        List<Result.Choice> choices = result.choices().stream()
                .map(choice -> new Result.Choice(
                        choice.name(),
                        target.shown(choice.name(), choice.value()),
                        target.shown(choice.name(), choice.defaultValue()),
                        choice.gainSeconds(),
                        choice.atLeast(),
                        choice.kept()))
                .toList();
        return new Result(
                target.subject(),
                result.parameters(),
                trials,
                result.defaultRuns(),
                result.winnerRuns(),
                result.noiseSeconds(),
                choices,
                result.improved(),
                result.verdict());
    }
}
