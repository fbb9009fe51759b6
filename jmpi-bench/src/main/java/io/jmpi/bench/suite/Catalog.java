package io.jmpi.bench.suite;

import io.jmpi.bench.suite.Definition.Figure;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The benchmarks and their groups, by name. */
public final class Catalog {
    private static final List<Definition> POINT_TO_POINT = pointToPoint();
    private static final List<Definition> COLLECTIVES =
            Arrays.stream(CollectiveCall.values()).map(Catalog::collective).toList();
    private static final List<Definition> ONE_SIDED = oneSided();
    private static final List<Definition> ASYNCHRONY = Asynchrony.definitions();
    private static final List<Definition> MPBENCH = MpBench.definitions();
    private static final List<Definition> ALL = Stream.of(
                    POINT_TO_POINT,
                    COLLECTIVES,
                    ONE_SIDED,
                    ASYNCHRONY,
                    List.of(Guideline.definition(), Idle.definition()),
                    MPBENCH)
            .flatMap(List::stream)
            .toList();

    private static final List<String> DEFAULT = List.of(
            "latency",
            "bandwidth",
            "bibandwidth",
            "message-rate",
            "barrier",
            "bcast",
            "reduce",
            "allreduce",
            "allgather",
            "alltoall",
            "put",
            "get",
            "accumulate",
            "fetch-and-op",
            "overlap",
            "progress",
            "guidelines");

    private Catalog() {}

    public static List<String> names() {
        return namesOf(ALL);
    }

    public static Map<String, List<String>> groups() {
        Map<String, List<String>> groups = new LinkedHashMap<>();
        groups.put("default", DEFAULT);
        groups.put("all", names());
        groups.put("mpbench", namesOf(MPBENCH));
        groups.put("point-to-point", namesOf(POINT_TO_POINT));
        groups.put("collectives", namesOf(COLLECTIVES));
        groups.put("one-sided", namesOf(ONE_SIDED));
        groups.put("asynchrony", namesOf(ASYNCHRONY));
        return groups;
    }

    /**
     * The benchmarks that the words name, in their order and each once.
     *
     * @throws IllegalArgumentException if a word is neither a benchmark nor a group
     */
    public static List<String> expand(List<String> namesOrGroups) {
        Map<String, List<String>> groups = groups();
        Set<String> names = new LinkedHashSet<>();
        for (String word : namesOrGroups) {
            List<String> group = groups.get(word);
            names.addAll(group != null ? group : List.of(named(word).name()));
        }
        return List.copyOf(names);
    }

    /** The X of the setting {@code jmpi.collective.X} that chooses the algorithm which the benchmark times. */
    public static Optional<String> collectiveOf(String benchmark) {
        return ALL.stream()
                .filter(each ->
                        each.name().equals(benchmark) && !each.collective().isEmpty())
                .map(Definition::collective)
                .findFirst();
    }

    static Definition named(String name) {
        return ALL.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "there is no benchmark \"" + name + "\". The groups are " + String.join(", ", groups().keySet())
                                + "; the benchmarks are " + String.join(", ", names())));
    }

    private static List<String> namesOf(List<Definition> definitions) {
        return definitions.stream().map(Definition::name).toList();
    }

    private static List<Definition> pointToPoint() {
        return List.of(
                Definition.timed(
                        "latency",
                        "half a round trip",
                        Sweep.POWERS_OF_TWO,
                        Figure.MICROS,
                        point -> Pair.ofEnds(point).pingPong(2)),
                Definition.timed(
                        "bandwidth",
                        "acknowledged windows of sends",
                        Sweep.POWERS_OF_TWO,
                        Figure.rate("MB/s", point -> point.bytes),
                        point -> Pair.ofEnds(point).windows(false)),
                Definition.timed(
                        "bibandwidth",
                        "acknowledged windows of sends, with the bytes of both ways",
                        Sweep.SPARSE,
                        Figure.rate("MB/s", point -> 2.0 * point.bytes),
                        point -> Pair.ofEnds(point).windows(true)),
                Definition.timed(
                        "message-rate",
                        "acknowledged windows of sends, all pairs together",
                        Sweep.of(List.of(8, 64, 512, 4096)),
                        Figure.rate("msg/s", point -> 1e6 * pairs(point)),
                        point -> Pair.ofHalves(point).windows(false)),
                Definition.timed(
                        "multi-latency",
                        "half a round trip of the slowest pair, while all pairs run",
                        Sweep.SPARSE,
                        Figure.MICROS,
                        point -> Pair.ofHalves(point).pingPong(2)),
                Definition.timed(
                        "multi-bandwidth",
                        "acknowledged windows of sends, all pairs together",
                        Sweep.SPARSE,
                        Figure.rate("MB/s", point -> (double) point.bytes * pairs(point)),
                        point -> Pair.ofHalves(point).windows(false)));
    }

    private static int pairs(Point point) {
        return point.ranks / 2;
    }

    private static Definition collective(CollectiveCall call) {
        Sweep sweep = call == CollectiveCall.BARRIER ? Sweep.only(0) : call.hasBlocks() ? Sweep.BLOCKS : Sweep.SPARSE;
        String explanation = "time on the slowest rank" + (call.hasBlocks() ? "; the size is that of one block" : "");
        return Definition.timed(
                        call.label(),
                        explanation,
                        sweep,
                        Figure.MICROS,
                        point -> Kernel.single(1, Kernel.repeating(call.prepare(point, point.count))))
                .of(call);
    }

    private static List<Definition> oneSided() {
        String explanation = "one operation and its flush, on a passive target";
        return List.of(
                Definition.timed("put", explanation, Sweep.SPARSE, Figure.MICROS, OneSided::put),
                Definition.timed("get", explanation, Sweep.SPARSE, Figure.MICROS, OneSided::get),
                Definition.timed("accumulate", explanation, Sweep.SPARSE, Figure.MICROS, OneSided::accumulate),
                Definition.timed(
                        "fetch-and-op", explanation, Sweep.only(Integer.BYTES), Figure.MICROS, OneSided::fetchAndOp));
    }
}
