package io.jmpi.tests.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.bench.compare.Row;
import io.jmpi.bench.compare.RowSet;
import io.jmpi.bench.result.Measurement;
import io.jmpi.bench.result.RunFiles;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("process")
class CompareTest {
    private static final String SOURCES = "jmpi-bench/src/main/resources/io/jmpi/bench/compare/";
    private static final String TIME = " \\d+\\.\\d{3}";
    private static final String RATIO = " \\d+\\.\\d\\d";
    private static final double ROUNDING = 0.00501;

    private static Command compare(Path results, String arguments) {
        return Command.of(arguments.split(" "))
                .prefix(Checkout.file("bin/jmpi"), "bench", "compare", "--output", results.toString());
    }

    private static List<Double> values(Path results, String column) throws IOException {
        Matcher value =
                Pattern.compile("\"value\": ([^,]+),").matcher(Files.readString(results.resolve(column + ".json")));
        return value.results().map(match -> Double.valueOf(match.group(1))).toList();
    }

    private static double word(String line, int place) {
        return Double.parseDouble(line.split("[ ,]+", -1)[place]);
    }

    @Test
    void ratiosAreAgainstTheBetterCLibrary(@TempDir Path results) throws IOException {
        Namespaces.require();
        Requires.program("fi_pingpong");
        Requires.program("mpicc.openmpi");
        Requires.program("mpicc.mpich");
        Requires.that(Runtime.getRuntime().availableProcessors() >= 2, "two processors");
        Outcome outcome = compare(
                        results, "--rows Barrier,latency-1024 --rounds 1 --mpicc mpicc.openmpi --mpicc mpicc.mpich")
                .run()
                .assertSuccess();
        List<String> lines = outcome.stdout().replaceAll(" +", " ").lines().toList();
        assertLinesMatch(
                List.of(
                        "us (overlap: %) openmpi mpich jmpi ratio openmpi-tcp libfabric memcpy",
                        "latency-1024" + TIME.repeat(3) + RATIO + TIME.repeat(3),
                        "barrier-0" + TIME.repeat(3) + RATIO + TIME + " - -",
                        "geometric mean" + RATIO + ", worst" + RATIO + " .*"),
                lines,
                outcome::toString);
        double[] ratios = new double[2];
        for (int row = 0; row < 2; row++) {
            double jmpi = values(results, "jmpi").get(row);
            ratios[row] = jmpi
                    / Math.min(
                            values(results, "openmpi").get(row),
                            values(results, "mpich").get(row));
            assertEquals(jmpi, word(lines.get(row + 1), 3), ROUNDING / 10);
            assertEquals(ratios[row], word(lines.get(row + 1), 4), ROUNDING);
        }
        assertEquals(Math.sqrt(ratios[0] * ratios[1]), word(lines.getLast(), 2), ROUNDING);
        assertEquals(Math.max(ratios[0], ratios[1]), word(lines.getLast(), 4), ROUNDING);
        assertTrue(lines.getLast().endsWith(ratios[0] >= ratios[1] ? "(latency-1024)" : "(barrier-0)"));
        assertEquals(2, values(results, "openmpi-tcp").size());
        assertEquals(1, values(results, "libfabric").size());
        assertEquals(1, values(results, "memcpy").size());
        assertEquals(outcome.stdout(), Files.readString(results.resolve("table.txt")));
        assertTrue(Files.readString(results.resolve("jmpi.json")).contains("\"complete\": true"));
    }

    @Test
    void anInterruptedRunKeepsItsRowsAndEndsItsChildren(@TempDir Path results) throws Exception {
        Namespaces.require();
        Requires.program("mpicc.mpich");
        Requires.that(Runtime.getRuntime().availableProcessors() >= 2, "two processors");
        try (Running running =
                compare(results, "--rows bcast --rounds 1 --mpicc mpicc.mpich").start()) {
            running.awaitOutput("bcast-8");
            List<ProcessHandle> children = List.of();
            while (children.size() < 4 && running.process().isAlive()) { // launcher, proxy and two ranks
                Thread.sleep(10);
                children = running.process().descendants().toList();
            }
            running.process().destroy();
            Outcome outcome = running.await().assertFailure();
            assertTrue(outcome.stderr().contains("skipping the floor openmpi-tcp"), outcome::toString);
            assertTrue(outcome.stderr().contains("interrupted"), outcome::toString);
            // A zombie counts as alive, but has no program any more.
            for (int i = 0; i < 500 && children.stream().anyMatch(CompareTest::hasProgram); i++) {
                Thread.sleep(10);
            }
            assertFalse(children.stream().anyMatch(CompareTest::hasProgram));
        }
        assertFalse(values(results, "mpich").isEmpty());
        assertTrue(Files.readString(results.resolve("jmpi.json")).contains("\"complete\": false"));
    }

    private static boolean hasProgram(ProcessHandle process) {
        return process.info().command().isPresent();
    }

    @Test
    void withoutMpiccItSaysWhatToInstall(@TempDir Path empty) {
        String jars = Checkout.file("jmpi-cli/target/jmpi-cli.jar") + ":" + Checkout.file("jmpi-cli/target/lib/*");
        Outcome outcome = Command.of(Checkout.java(), "-cp", jars, "io.jmpi.cli.Jmpi", "bench", "compare")
                .env("PATH", empty.toString())
                .directory(empty)
                .run()
                .assertFailure();
        assertTrue(outcome.stderr().contains("jmpi bench compare: found no mpicc"), outcome::toString);
    }

    @Test
    void anUnknownRowIsRefused(@TempDir Path results) {
        Outcome outcome = compare(results, "--rows latency,gather").run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains("not \"gather\""), outcome::toString);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --cold --breadth      | not both
            --rows cold           | --breadth and --cold have other rows
            --cold --rows latency | --rows takes cold-1000-steps, cold-10000-steps
            --breadth -n 33       | 32
            """)
    void optionsThatDoNotGoTogetherAreRefused(String arguments, String cause, @TempDir Path results) {
        Outcome outcome = compare(results, arguments).run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(cause), outcome::toString);
    }

    @Test
    void aColdRowIsStoredWithItsSteps(@TempDir Path results) throws IOException {
        Measurement stored = onlyRow(results, "--cold", "cold-1000-steps");
        assertEquals(
                List.of("cold", "1000-steps", 512L), List.of(stored.benchmark(), stored.variant(), stored.bytes()));
    }

    @Test
    void aBreadthRowIsStoredWithItsSize(@TempDir Path results) throws IOException {
        Requires.longForms();
        Measurement stored = onlyRow(results, "--breadth", "fenceput-512");
        assertEquals(List.of("fenceput", "", 512L), List.of(stored.benchmark(), stored.variant(), stored.bytes()));
    }

    private static Measurement onlyRow(Path results, String option, String row) throws IOException {
        Namespaces.require();
        Requires.program("mpicc.mpich");
        Requires.that(Runtime.getRuntime().availableProcessors() >= 2, "two processors");
        Outcome outcome = compare(results, option + " --rows " + row + " --rounds 1 --mpicc mpicc.mpich")
                .run()
                .assertSuccess();
        assertLinesMatch(
                List.of("us (overlap: %) mpich jmpi ratio", row + TIME.repeat(2) + RATIO, "geometric mean .*"),
                outcome.stdout().replaceAll(" +", " ").lines().toList());
        List<Measurement> stored =
                RunFiles.readJson(results.resolve("jmpi.json")).measurements();
        assertEquals(1, stored.size());
        return stored.getFirst();
    }

    /** Each kernel checks the data that it gets. */
    @Test
    void everyBreadthRowHasAKernelInC(@TempDir Path folder) {
        Namespaces.require();
        Requires.that(Runtime.getRuntime().availableProcessors() >= 2, "two processors");
        List<String> names = RowSet.BREADTH.rows().stream().map(Row::name).toList();
        Command.of(Requires.program("mpicc.mpich"), "-DWARM_SECONDS=0", Checkout.file(SOURCES + "breadth.c"))
                .directory(folder)
                .run()
                .assertSuccess();
        String job = "ip link set lo up && exec mpiexec.mpich -n 2 ./a.out " + String.join(" ", names);
        Outcome outcome = Command.of("unshare", "-n", "sh", "-c", job)
                .directory(folder)
                .run()
                .assertSuccess();
        assertEquals(
                names,
                outcome.stdout().lines().map(line -> line.split("\t", -1)[0]).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpicc.openmpi", "mpicc.mpich"})
    void theCSourcesCompileWithoutWarnings(String mpicc, @TempDir Path folder) {
        Command.of(Requires.program(mpicc), "-c", "-O2", "-Wall", "-Wextra", "-Werror")
                .append(
                        Checkout.file(SOURCES + "yardstick.c"),
                        Checkout.file(SOURCES + "breadth.c"),
                        Checkout.file(SOURCES + "cold.c"))
                .directory(folder)
                .run()
                .assertSuccess();
    }
}
