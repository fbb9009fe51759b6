package io.jmpi.tests.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.bench.result.Measurement;
import io.jmpi.bench.result.Run;
import io.jmpi.bench.result.RunFiles;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jobs that {@code jmpi bench} starts, and the files that it leaves. */
@Tag("process")
class BenchRunTest {
    private static final String BRIEFLY = " --sizes 8 --time-per-point 1";

    @TempDir
    Path folder;

    private Command bench(String arguments) {
        return Command.of(arguments.split(" "))
                .prefix(Checkout.file("bin/jmpi"), "bench")
                .directory(folder);
    }

    private List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private Run read(String file) throws IOException {
        return RunFiles.readJson(folder.resolve(file));
    }

    @Test
    void sweepsAlgorithmsIntoTheNamedFiles() throws IOException {
        Files.writeString(folder.resolve("out.json"), "an earlier run");
        bench("scan --algorithms --name <b>x -o out.json" + BRIEFLY).run().assertSuccess();
        assertEquals(List.of("out.csv", "out.html", "out.json"), files());
        Run run = read("out.json");
        assertEquals("<b>x", run.name());
        assertTrue(run.complete());
        assertEquals(
                List.of("", "linear", "recursive-doubling", "shared"),
                run.measurements().stream().map(Measurement::variant).sorted().toList());
    }

    @Test
    void aLaunchedRunAndASweepEachGetNewFiles() throws IOException {
        bench("latency" + BRIEFLY)
                .prefix(Checkout.file("bin/jmpiexec"), "-n", "2")
                .transport(Transport.TCP)
                .run()
                .assertSuccess();
        assertEquals(3, files().size(), files()::toString);
        String first = files().getLast();

        bench("barrier -n 2..3" + BRIEFLY).run().assertSuccess();
        assertEquals(6, files().size(), files()::toString);
        assertTrue(read(first).complete());
        assertEquals("latency", read(first).measurements().getFirst().benchmark());
        assertEquals(
                List.of(2, 3),
                read(files().getLast()).measurements().stream()
                        .map(Measurement::ranks)
                        .toList());
    }

    @Test
    void startUpTimesWholeJobs() throws IOException {
        Requires.longForms();
        bench("startup -o out").run().assertSuccess();
        Measurement row = read("out.json").measurements().getFirst();
        assertEquals(9, row.samples());
        assertEquals(List.of("startup", "us", row.medianMicros()), List.of(row.benchmark(), row.unit(), row.value()));
    }

    @Test
    void aFolderThatRankZeroLacksEndsAJobUnderHydra() {
        Outcome outcome = bench("latency -o missing/out")
                .prefix(Requires.program("mpiexec.mpich"), "-launcher", "fork", "-hosts", "127.0.0.1", "-n", "2")
                .run();
        assertNotEquals(0, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains("no such folder"), outcome::toString);
    }

    @Test
    void aStoppedRunKeepsWhatItMeasured() throws IOException {
        try (Running running = bench("latency bandwidth --sizes 4..1m --time-per-point 300 -o out")
                .start()) {
            running.awaitOutput("\n        16 ");
            running.process().destroy();
            assertNotEquals(0, running.await().exitCode());
        }
        assertEquals(List.of("out.csv", "out.html", "out.json"), files());
        assertFalse(read("out.json").complete());
        assertTrue(read("out.json").measurements().size() >= 2);
    }

    @Test
    void theClusterScriptMeasuresAShapedLink() throws IOException {
        Namespaces.require();
        Requires.that(Files.isExecutable(Path.of("/usr/sbin/sshd")), "sshd");
        Command.of("--rate 100mbit --hosts 2 --ranks 2 --sizes 1m . mpbench-bandwidth".split(" "))
                .prefix(Checkout.file("scripts/cluster-benchmark"))
                .directory(folder)
                .run()
                .assertSuccess();
        Measurement row = read("2-hosts.json").measurements().getFirst();
        assertEquals("KB/s", row.unit());
        assertEquals(1 << 20, row.value() * 1024 * row.medianMicros() / 1e6, 1e-3, row::toString);
        assertTrue(Files.readString(folder.resolve("report.html")).contains("2 hosts at 100mbit"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            latency lattency           | lattency
            --sizes 1m..1k             | --sizes takes a range from low to high
            -n 2,1                     | --ranks takes a whole number from 2 to 4096, not "1"
            latency --algorithms       | --algorithms needs a collective
            -Djmpi.transprt=shm        | jmpi.transprt is not a setting
            -o missing/out             | no such folder
            latency --modes none       | --modes are for overlap or progress alone
            """)
    void refusesBadInputBeforeAnythingStarts(String arguments, String message) throws IOException {
        Outcome outcome = bench(arguments).run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(message), outcome::toString);
        assertEquals("", outcome.stdout());
        assertEquals(List.of(), files());
    }
}
