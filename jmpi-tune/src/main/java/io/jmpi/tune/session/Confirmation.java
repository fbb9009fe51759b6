package io.jmpi.tune.session;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The winner against the defaults, in runs that played no part in choosing it. */
record Confirmation(
        List<Double> defaultRuns, List<Double> winnerRuns, double noiseSeconds, boolean improved, String verdict) {
    private static final String KEPT = " The defaults are kept.";
    /** Another pair is begun only if it fits even when it runs a little slowly. */
    private static final double MARGIN = 1.1;

    static Confirmation none(List<Double> defaultRuns, String why) {
        return new Confirmation(defaultRuns, List.of(), 0, false, why + KEPT);
    }

    static Confirmation exact(double defaults, double winner) {
        if (defaults - winner <= Noise.LEAST_EXACT_GAIN * defaults) {
            return none(List.of(defaults), "No trial gained more than 0.1%.");
        }
        return new Confirmation(List.of(defaults), List.of(winner), 0, true, gain(defaults, winner) + ".");
    }

    static double pairSeconds(Runs runs, double winnerSeconds, List<Double> defaultRuns) {
        return MARGIN * (runs.duration(winnerSeconds) + runs.duration(Result.mean(defaultRuns)));
    }

    static Confirmation alternating(
            Runs runs, Map<String, String> winner, double winnerSeconds, List<Double> earlierDefaults, double limit)
            throws IOException, InterruptedException {
        double pairSeconds = pairSeconds(runs, winnerSeconds, earlierDefaults);
        List<Double> defaultRuns = new ArrayList<>();
        List<Double> winnerRuns = new ArrayList<>();
        while (winnerRuns.size() < Noise.MOST_PAIRS && runs.canAfford(2, pairSeconds)) {
            Outcome before = runs.run(Trial.Phase.CONFIRM, "", Map.of(), limit);
            Outcome after = before.isFinished() ? runs.run(Trial.Phase.CONFIRM, "", winner, limit) : before;
            if (after.status() == Outcome.Status.CUT_SHORT && runs.left().seconds() <= 0) {
                break;
            } else if (!after.isFinished()) {
                String how = switch (after.status()) {
                    case CUT_SHORT -> "took far longer than before";
                    case WRONG_OUTPUT -> "gave wrong output";
                    default -> "crashed";
                };
                String who = before.isFinished() ? "the best configuration " : "the defaults ";
                return none(earlierDefaults, "In the confirmation, a run of " + who + how + ".");
            }
            defaultRuns.add(before.seconds());
            winnerRuns.add(after.seconds());
        }
        if (winnerRuns.size() < 2) {
            return none(
                    earlierDefaults, "The budget is too small to confirm a gain; a larger one continues the search.");
        }
        double defaults = Result.mean(defaultRuns);
        double tuned = Result.mean(winnerRuns);
        double noise = Noise.ofPairs(defaultRuns, winnerRuns);
        boolean improved = defaults - tuned > noise;
        String pairs = winnerRuns.size() + " alternating pairs of runs";
        String verdict = improved
                ? gain(defaults, tuned) + ", in " + pairs + "; noise explains up to " + time(noise) + "."
                : "The gain is within the noise: " + time(tuned) + " against " + time(defaults) + " in " + pairs
                        + ", where noise explains up to " + time(noise) + "." + KEPT;
        return new Confirmation(defaultRuns, winnerRuns, noise, improved, verdict);
    }

    private static String gain(double defaults, double tuned) {
        return String.format(
                Locale.ROOT,
                "Tuned, it takes %.1f%% less time: %s against %s",
                100 * (1 - tuned / defaults),
                time(tuned),
                time(defaults));
    }

    private static String time(double seconds) {
        return Wording.time(seconds);
    }
}
