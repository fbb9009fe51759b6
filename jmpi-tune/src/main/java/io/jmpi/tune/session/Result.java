package io.jmpi.tune.session;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a search found.
 *
 * @param subject what was tuned, such as a command line
 * @param parameters how many parameters were searched
 * @param defaultRuns seconds of the defaults in the alternating runs; one entry without noise, or if there were none
 * @param winnerRuns seconds of the winner in those runs; empty if there was no winner to confirm
 * @param noiseSeconds the gain that the noise of those runs could explain
 * @param choices of the best configuration found, including those that were dropped
 * @param verdict one or two sentences for the user
 */
public record Result(
        String subject,
        int parameters,
        List<Trial> trials,
        List<Double> defaultRuns,
        List<Double> winnerRuns,
        double noiseSeconds,
        List<Choice> choices,
        boolean improved,
        String verdict) {

    /**
     * A value that differs from the default.
     *
     * @param gainSeconds how much longer a run takes without it; NaN if that was not measured
     * @param atLeast whether the runs without it were cut short, so that the gain is a lower bound
     * @param kept whether it is in the profile
     */
    public record Choice(
            String name, String value, String defaultValue, double gainSeconds, boolean atLeast, boolean kept) {}

    /** What belongs in the profile. It is empty if the defaults are kept. */
    public Map<String, String> changes() {
        Map<String, String> changes = new LinkedHashMap<>();
        for (Choice choice : choices) {
            if (choice.kept()) {
                changes.put(choice.name(), choice.value());
            }
        }
        return changes;
    }

    public double defaultSeconds() {
        return mean(defaultRuns);
    }

    static double mean(List<Double> seconds) {
        return seconds.stream().mapToDouble(Double::doubleValue).average().orElse(Double.NaN);
    }
}
