package io.jmpi.bench.result;

import java.util.List;
import java.util.Map;

/**
 * The results of one command. The components' names are those of the file format.
 *
 * @param name the user's own text
 * @param started an instant in ISO 8601, or empty
 * @param complete false if it was interrupted, or is still running
 * @param system the machine, the JVM and the provider, in the order in which to show them
 */
public record Run(
        String name,
        String started,
        boolean complete,
        Map<String, String> system,
        Map<String, String> settings,
        List<Measurement> measurements) {
    public Run {
        require(
                name != null && started != null && system != null && settings != null && measurements != null,
                "it lacks name, started, system, settings or measurements");
        require(measurements.stream().allMatch(Measurement.class::isInstance), "a measurement is null");
        measurements = List.copyOf(measurements);
    }

    /** A file may lack anything, whatever the types promise. */
    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
