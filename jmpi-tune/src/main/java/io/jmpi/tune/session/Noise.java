package io.jmpi.tune.session;

import java.util.ArrayList;
import java.util.List;

/** How much repeated runs differ. */
final class Noise {
    /** No smaller share of a noisy run's time counts as a gain, however steady the runs were. */
    static final double LEAST_GAIN = 0.01;

    /** The same without noise. A model is not so exact that less would show in a real job. */
    static final double LEAST_EXACT_GAIN = 0.001;

    /** Student's t for 95%, two-sided, from one degree of freedom up. */
    private static final double[] STUDENT = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36};

    static final int MOST_PAIRS = STUDENT.length + 1;

    private Noise() {}

    /** The sample's standard deviation; 0 for one value. */
    static double deviation(List<Double> values) {
        double mean = Result.mean(values);
        double squares = values.stream()
                .mapToDouble(value -> (value - mean) * (value - mean))
                .sum();
        return values.size() < 2 ? 0 : Math.sqrt(squares / (values.size() - 1));
    }

    /** The largest mean difference that chance explains. Pairing neighbours in time cancels a slow drift. */
    static double ofPairs(List<Double> defaults, List<Double> winner) {
        List<Double> differences = new ArrayList<>();
        for (int i = 0; i < winner.size(); i++) {
            differences.add(defaults.get(i) - winner.get(i));
        }
        double chance = STUDENT[differences.size() - 2] * deviation(differences) / Math.sqrt(differences.size());
        return Math.max(chance, LEAST_GAIN * Result.mean(defaults));
    }
}
