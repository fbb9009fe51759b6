package io.jmpi.bench.suite;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What one job measures.
 *
 * @param benchmarks single names, as {@link Catalog#expand} gives them
 * @param sizes in bytes; if there are none, each benchmark has its own sweep
 * @param memories {@code array}, {@code native} or both
 * @param variant text to record with each result; if it is empty, a forced algorithm is recorded
 */
public record Selection(
        List<String> benchmarks,
        List<Integer> sizes,
        List<String> memories,
        String variant,
        int millisPerPoint,
        boolean validate,
        boolean flushCache) {
    public static final int DEFAULT_MILLIS = 100;

    public Selection {
        benchmarks = List.copyOf(benchmarks);
        sizes = List.copyOf(sizes);
        memories = List.copyOf(memories);
        if (!sizes.stream().allMatch(bytes -> bytes > 0 && bytes % Integer.BYTES == 0)) {
            throw new IllegalArgumentException("sizes must be positive multiples of 4, not " + sizes);
        }
        if (memories.isEmpty() || !List.of(Point.ARRAY, Point.NATIVE).containsAll(memories)) {
            throw new IllegalArgumentException("memory must be array or native, not " + memories);
        }
        if (millisPerPoint < 1) {
            throw new IllegalArgumentException("a point needs at least 1 ms, not " + millisPerPoint);
        }
    }

    /** The arguments that make {@link SuiteRank} measure it. None is empty, so any launcher passes them on. */
    public List<String> toArguments() {
        return List.of(
                "benchmarks=" + join(benchmarks),
                "sizes=" + join(sizes),
                "memory=" + join(memories),
                "variant=" + variant,
                "millis=" + millisPerPoint,
                "validate=" + validate,
                "flush-cache=" + flushCache);
    }

    static Selection ofArguments(String[] arguments) {
        List<String> values = Arrays.stream(arguments)
                .map(word -> word.substring(word.indexOf('=') + 1))
                .toList();
        return new Selection(
                split(values.get(0)),
                split(values.get(1)).stream().map(Integer::valueOf).toList(),
                split(values.get(2)),
                values.get(3),
                Integer.parseInt(values.get(4)),
                Boolean.parseBoolean(values.get(5)),
                Boolean.parseBoolean(values.get(6)));
    }

    static String join(List<?> values) {
        return values.stream().map(Object::toString).collect(Collectors.joining(","));
    }

    private static List<String> split(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }
}
