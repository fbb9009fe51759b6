package io.jmpi.tests.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Transport;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class DataExamplesTest {
    @ParameterizedTest
    @CsvSource({"SHM, 4, 100000", "TCP, 3, 100000", "SHM, 4, 2"})
    void sampleSortAgreesWithASequentialSort(Transport transport, int ranks, int keys) {
        long[] sorted = LongStream.range(0, keys)
                .map(index -> new SplittableRandom(index).nextLong())
                .sorted()
                .toArray();
        long checksum =
                LongStream.range(0, keys).map(i -> sorted[(int) i] * (i + 1)).sum();

        List<String> lines = run(transport, ranks, "examples/SampleSort.java", keys);

        assertEquals("%d keys sorted, checksum %016x".formatted(keys, checksum), lines.getFirst());
        int most = Integer.parseInt(lines.getLast().replaceAll("\\D", ""));
        assertTrue(most <= 1.2 * keys / ranks + 1, lines::toString);
    }

    @ParameterizedTest
    @CsvSource({"SHM, 1", "TCP, 3"})
    void kMeansFindsThePlacesThatThePointsLieRound(Transport transport, int ranks) {
        List<String> lines = run(transport, ranks, "examples/KMeans.java", 40_000);

        double[][] places = {{10, 0}, {0, 10}, {-10, 0}, {0, -10}};
        assertEquals(1 + places.length, lines.size(), lines::toString);
        for (int c = 0; c < places.length; c++) {
            String[] centre = lines.get(1 + c).split(" ", -1);
            assertEquals(places[c][0], Double.parseDouble(centre[0]), 0.05);
            assertEquals(places[c][1], Double.parseDouble(centre[1]), 0.05);
        }
    }

    private static List<String> run(Transport transport, int ranks, String example, int size) {
        return Command.jmpiexec("-n", String.valueOf(ranks), example, String.valueOf(size))
                .transport(transport)
                .run()
                .assertSuccess()
                .stdout()
                .lines()
                .toList();
    }
}
