package io.jmpi.tests.launch;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class InputOutputTest {
    @ParameterizedTest
    @CsvSource({"100, 50", "1048576, 3", "9000000, 1"})
    void linesStayWhole(int length, long count) {
        String script = "for i in $(seq $2); do head -c $1 /dev/zero | tr '\\0' $PMI_RANK; echo; done";
        Outcome outcome = Command.jmpiexec("-n", "3", "sh", "-c", script, "sh", "" + length, "" + count)
                .run();
        assertEquals(
                Map.of("0x" + length, count, "1x" + length, count, "2x" + length, count),
                outcome.assertSuccess().stdout().lines().collect(groupingBy(InputOutputTest::describe, counting())));
    }

    @Test
    void streamsStayApartAndUnfinishedLinesDoNotMix() {
        Outcome outcome = shell(2, "printf out$PMI_RANK; echo err$PMI_RANK >&2").run();
        assertEquals(List.of("out0", "out1"), sorted(outcome.assertSuccess().stdout()));
        assertEquals(List.of("err0", "err1"), sorted(outcome.stderr()));
    }

    @Test
    void oneRanksBytesPassUnchanged() {
        assertEquals(
                "a\r\n\0b",
                shell(1, "printf 'a\\r\\n\\0b'").run().assertSuccess().stdout());
    }

    @Test
    void argumentsSurviveAnEnvironmentWithoutALocale() {
        Outcome outcome = Command.jmpiexec("echo")
                .prefix("sh", "-c", "unset LANG LC_ALL LC_CTYPE; exec \"$@\" \"$(printf '\\303\\251')\"", "sh")
                .run();
        assertEquals("é\n", outcome.assertSuccess().stdout());
    }

    @Test
    void promptAppearsBeforeItsAnswer(@TempDir Path folder) throws IOException {
        Command command = shell(1, "printf 'name? '; until [ -e answer ]; do sleep 0.02; done; echo thanks");
        try (Running job = command.directory(folder).start()) {
            job.awaitOutput("name? ");
            Files.createFile(folder.resolve("answer"));
            assertEquals("name? thanks\n", job.await().assertSuccess().stdout());
        }
    }

    @Test
    void onlyRankZeroReadsTheInput() {
        Outcome outcome =
                shell(3, "echo $PMI_RANK $(wc -c)").stdin("x".repeat(1_000_000)).run();
        assertEquals(
                List.of("0 1000000", "1 0", "2 0"),
                sorted(outcome.assertSuccess().stdout()));
    }

    @Test
    void slowReaderLosesNothing() {
        Outcome outcome = shell(2, "seq 10000")
                .prefix("sh", "-c", "\"$@\" | (sleep 1.5; wc -l)", "sh")
                .run();
        assertEquals("20000", outcome.assertSuccess().stdout().strip());
    }

    @Test
    void readerThatLeavesEndsTheJob() {
        Outcome outcome =
                shell(2, "yes").prefix("sh", "-c", "\"$@\" | head -n 1", "sh").run();
        assertEquals("y\n", outcome.stdout());
        assertTrue(outcome.stderr().contains("cannot pass on the job's output"), outcome::toString);
    }

    @Test
    void backgroundProcessDoesNotHoldTheLauncher() {
        Outcome outcome = shell(1, "sleep 200 & echo $!; sleep 0.1").run();
        ProcessHandle background = ProcessHandle.of(
                        Long.parseLong(outcome.assertSuccess().stdout().strip()))
                .orElseThrow();
        assertTrue(background.destroy());
    }

    private static Command shell(int ranks, String script) {
        return Command.jmpiexec("-n", String.valueOf(ranks), "sh", "-c", script);
    }

    private static List<String> sorted(String text) {
        return text.lines().sorted().toList();
    }

    private static String describe(String line) {
        return line.chars().distinct().count() == 1 ? line.charAt(0) + "x" + line.length() : "mixed";
    }
}
