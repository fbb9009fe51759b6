package io.jmpi.tests.unit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jmpi simulate chain}. */
@Tag("process")
class SimulateChainTest {
    private final Path folder;

    SimulateChainTest(@TempDir Path folder) {
        this.folder = folder;
    }

    private Outcome chain(String arguments) {
        return Command.of(arguments.split(" "))
                .prefix(Checkout.file("bin/jmpi"), "simulate", "chain")
                .directory(folder)
                .run();
    }

    private static void assertRow(String row, Outcome outcome) {
        assertEquals(0, outcome.exitCode(), outcome.stderr());
        assertTrue(
                outcome.stdout()
                        .lines()
                        .anyMatch(line -> line.strip().replaceAll(" +", " ").equals(row)),
                outcome.stdout());
    }

    @Test
    void theDocumentedPlotIsWhatTheCommandDraws() throws IOException {
        assertRow("4 64 42 162 3.86 72 1.71 64 1.52 32", chain("--svg gain.svg"));
        assertEquals(
                Files.readAllLines(Path.of(Checkout.file("docs/message-unit.svg"))),
                Files.readAllLines(folder.resolve("gain.svg")));
    }

    @Test
    void comparesOrdersOfBusyNodes() {
        assertRow("8 1024 64-byte pieces 1525 1381 1525 504", chain("--nodes 8 --bytes 1024 --busy 1:1000"));
    }

    @Test
    void refusesBadValuesByName() {
        Map.of(
                        "--nodes 1", "--nodes takes a whole number from 2 to 128",
                        "--pieces 6", "--pieces takes multiples of 4 bytes",
                        "--busy 4:10", "--busy's node takes a whole number from 0 to 3",
                        "--svg notes.txt", "--svg takes a file whose name ends in .svg")
                .forEach((arguments, message) -> {
                    Outcome outcome = chain(arguments);
                    assertEquals(2, outcome.exitCode());
                    assertTrue(outcome.stderr().contains(message), outcome.stderr());
                });
    }
}
