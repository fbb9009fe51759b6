package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class RestartsTest {
    @TempDir
    Path folder;

    @Test
    void aJobRunsUntilItSucceedsAndKeepsItsOutput() throws IOException {
        Outcome outcome = job("--restarts 5 -outfile-pattern out", "echo $JMPIEXEC_RESTART; [ $JMPIEXEC_RESTART = 2 ]");
        assertEquals("""
                jmpiexec: rank 0 exited with code 1; restart 1 of 5
                jmpiexec: rank 0 exited with code 1; restart 2 of 5
                """, outcome.assertSuccess().stderr());
        assertEquals("0\n1\n2\n", Files.readString(folder.resolve("out")));
    }

    @Test
    void theLastRunGivesTheExitCodeOnAnyHost() {
        Outcome outcome = job("--restarts 1 -launcher fork -hosts b", "exit $((3 + JMPIEXEC_RESTART))");
        assertEquals(4, outcome.exitCode(), outcome::toString);
    }

    @Test
    void theNextRunOnAnotherHostGetsTheRestOfTheInput() {
        String feeder = "{ echo one; until [ -e again ]; do sleep 0.05; done; echo two; } | \"$@\"";
        String script = "[ $JMPIEXEC_RESTART = 1 ] && touch again; read -r line; echo $line; [ -e again ]";
        Outcome outcome = Command.jmpiexec("--restarts", "1", "-launcher", "fork", "-hosts", "b", "sh", "-c", script)
                .prefix("sh", "-c", feeder, "sh")
                .directory(folder)
                .run();
        assertEquals("one\ntwo\n", outcome.assertSuccess().stdout());
    }

    @Test
    void theTimeoutCoversAllRuns() {
        Outcome outcome = job("--restarts 1000 --timeout 1", "sleep 0.4; exit 3");
        assertEquals(110, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().lines().count() <= 4, outcome::toString);
    }

    @ParameterizedTest
    @CsvSource({"--restarts 1 --trace t, cannot go with --trace", "--grace soon, takes a whole number"})
    void refuses(String options, String reason) {
        Outcome outcome = job(options, "true");
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(reason), outcome::toString);
    }

    private Outcome job(String options, String script) {
        return Command.jmpiexec(options.split(" ", -1))
                .append("sh", "-c", script)
                .directory(folder)
                .run();
    }
}
