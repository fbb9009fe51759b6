package io.jmpi.tune.session;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Measures what each choice of the best configuration gains by running without it, and drops those that gain nothing. */
final class TakeBack {
    /** The search's own time of the winner is the luckiest of many, so it is measured afresh. */
    static final int FRESH_RUNS = 2;

    private static final int MOST_RUNS_WITHOUT = 3;

    private final Runs runs;
    private final List<Double> defaultRuns;
    private final Budget reserved;
    private final double limitSeconds;
    private final Map<String, String> kept;
    /** Of the winner, before and after choices without effect were dropped. */
    private final List<Double> winnerRuns = new ArrayList<>();

    private final List<Result.Choice> choices = new ArrayList<>();
    private double seconds;

    /** @param reserved what must be left for the confirmation */
    TakeBack(Runs runs, Trial best, List<Double> defaultRuns, Budget reserved, double limitSeconds) {
        this.runs = runs;
        this.defaultRuns = defaultRuns;
        this.reserved = reserved;
        this.limitSeconds = limitSeconds;
        kept = new LinkedHashMap<>(best.changes());
        seconds = best.outcome().seconds();
    }

    Map<String, String> kept() {
        return kept;
    }

    /** The time with the choices that are kept. */
    double seconds() {
        return seconds;
    }

    List<Result.Choice> choices() {
        return choices;
    }

    void run(Map<String, String> defaults) throws IOException, InterruptedException {
        if (runs.isNoisy() && kept.size() > 1) {
            for (int i = 0; i < FRESH_RUNS && canAfford(1 + kept.size()); i++) {
                Outcome outcome = runs.run(Trial.Phase.TAKE_BACK, "", new LinkedHashMap<>(kept), limitSeconds);
                if (outcome.isFinished()) {
                    winnerRuns.add(outcome.seconds());
                    seconds = Result.mean(winnerRuns);
                }
            }
        }
        int left = kept.size();
        for (Map.Entry<String, String> choice : new LinkedHashMap<>(kept).entrySet()) {
            String name = choice.getKey();
            Gain gain = takeBack(name, --left);
            choices.add(new Result.Choice(
                    name,
                    choice.getValue(),
                    defaults.getOrDefault(name, ""),
                    gain.seconds(),
                    gain.atLeast(),
                    kept.containsKey(name)));
        }
    }

    private record Gain(double seconds, boolean atLeast) {}

    private Gain takeBack(String name, int choicesAfter) throws IOException, InterruptedException {
        Map<String, String> without = new LinkedHashMap<>(kept);
        without.remove(name);
        if (without.isEmpty()) {
            // The confirmation compares the last choice with the defaults, and does it better.
            return new Gain(Result.mean(defaultRuns) - seconds, false);
        }
        List<Double> times = new ArrayList<>();
        while (times.isEmpty() ? canAfford(1) : isWorthRepeating(times) && canAfford(1 + choicesAfter)) {
            double spare = runs.left().seconds() - reserved.seconds();
            double limit = runs.isNoisy() ? Math.min(limitSeconds, spare) : Double.POSITIVE_INFINITY;
            Outcome outcome = runs.run(Trial.Phase.TAKE_BACK, "", without, limit);
            if (outcome.status() == Outcome.Status.CUT_SHORT) {
                return new Gain(Math.max(0, outcome.seconds() - seconds), true);
            } else if (!outcome.isFinished()) {
                return new Gain(Double.POSITIVE_INFINITY, false);
            }
            times.add(outcome.seconds());
        }
        double gain = Result.mean(times) - seconds;
        if (!times.isEmpty() && gain <= noise(times.size())) {
            kept.remove(name);
            if (gain < -noise(times.size()) || !runs.isNoisy()) {
                winnerRuns.clear();
            }
            winnerRuns.addAll(times);
            seconds = Result.mean(winnerRuns);
        }
        return new Gain(gain, false);
    }

    private boolean isWorthRepeating(List<Double> times) {
        double gain = Result.mean(times) - seconds;
        return runs.isNoisy() && times.size() < MOST_RUNS_WITHOUT && gain > 0 && gain < 3 * noise(times.size());
    }

    /** Two standard errors of the difference, from the scatter of both the defaults and the winner. */
    private double noise(int runsWithout) {
        if (!runs.isNoisy()) {
            return Noise.LEAST_EXACT_GAIN * seconds;
        }
        double ofDefaults = Noise.deviation(defaultRuns) / Result.mean(defaultRuns) * seconds;
        int ofDefaultsWeight = defaultRuns.size() - 1;
        int ofWinnerWeight = Math.max(0, winnerRuns.size() - 1);
        double variance =
                (ofDefaultsWeight * ofDefaults * ofDefaults + ofWinnerWeight * Math.pow(Noise.deviation(winnerRuns), 2))
                        / Math.max(1, ofDefaultsWeight + ofWinnerWeight);
        double error = Math.sqrt(variance * (1.0 / runsWithout + 1.0 / Math.max(1, winnerRuns.size())));
        return Math.max(2 * error, Noise.LEAST_GAIN * seconds);
    }

    private boolean canAfford(int trials) {
        return runs.canAfford(trials + reserved.trials(), trials * runs.duration(seconds) + reserved.seconds());
    }
}
