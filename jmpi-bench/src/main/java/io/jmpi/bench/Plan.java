package io.jmpi.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What one job measures.
 *
 * @param progressMode the job's {@code jmpi.progress}, for the title
 * @param sizes in bytes, each a multiple of 8
 */
public record Plan(Benchmark benchmark, String progressMode, List<Operation> operations, List<Integer> sizes) {
    /** The arguments that make {@link BenchRank} carry it out. */
    public List<String> toArguments() {
        return List.of(benchmark.name(), progressMode, join(operations), join(sizes));
    }

    static Plan ofArguments(String[] arguments) {
        return new Plan(
                Benchmark.valueOf(arguments[0]),
                arguments[1],
                Arrays.stream(arguments[2].split(",")).map(Operation::valueOf).toList(),
                Arrays.stream(arguments[3].split(",")).map(Integer::valueOf).toList());
    }

    List<Scenario> scenarios() {
        List<Scenario> scenarios = new ArrayList<>();
        for (Operation operation : operations) {
            for (boolean timedRankFirst : List.of(true, false)) {
                for (int bytes : sizes) {
                    scenarios.add(new Scenario(operation, bytes, timedRankFirst));
                }
            }
        }
        return scenarios;
    }

    private static String join(List<?> values) {
        return values.stream().map(Object::toString).collect(Collectors.joining(","));
    }
}
