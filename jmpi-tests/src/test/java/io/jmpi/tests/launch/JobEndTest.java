package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Running;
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

/** However a job ends, it gives one cause and leaves no process or file. */
@Tag("process")
class JobEndTest {
    /** Both ranks start a child, make a shared file and print the ids. Rank 1 goes on when both have done so. */
    private static final String PRELUDE = """
            sleep 300 &
            touch "$JMPI_SHM_DIRECTORY/jmpi-$JMPIEXEC_JOB-$PMI_RANK"
            echo $$; echo $!
            touch ready$PMI_RANK
            [ $PMI_RANK = 1 ] || { wait; exit; }
            until [ -e ready0 ]; do sleep 0.01; done
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exit 3        |   3 | rank 1 exited with code 3
            kill -KILL $$ | 137 | rank 1 exited with code 137 (SIGKILL)
            """)
    void failingRankEndsTheJob(String action, int exitCode, String cause) throws IOException {
        assertEnded(job(PRELUDE + action).run(), exitCode, cause);
    }

    @Test
    void processesThatIgnoreSigtermAreKilled() throws IOException {
        assertEnded(job("trap '' TERM\n" + PRELUDE + "exit 4").run(), 4, "rank 1 exited with code 4");
    }

    /** A terminal sends Ctrl-C to the whole process group, and kill sends a signal to the launcher alone. */
    @ParameterizedTest
    @CsvSource({"INT, -, 130", "INT, '', 130", "TERM, '', 143", "HUP, '', 129"})
    void signalEndsTheJob(String signal, String group, int exitCode) throws IOException {
        // A test run in the background of a shell has inherited ignored signals.
        Command command = job(PRELUDE + "echo running; wait").prefix("setsid", "env", "--default-signal");
        try (Running job = command.start()) {
            job.awaitOutput("running");
            Command.of(
                            "bash",
                            "-c",
                            "kill -s " + signal + " -- " + group + job.process().pid())
                    .run()
                    .assertSuccess();
            Outcome outcome = job.await();
            assertEnded(outcome, exitCode, "interrupted");
        }
    }

    @Test
    void timeoutEndsTheJob() {
        Outcome outcome =
                Command.jmpiexec("-n", "2", "--timeout", "1", "sleep", "300").run();
        assertEquals(110, outcome.exitCode());
        assertEquals("jmpiexec: timed out after 1 s\n", outcome.stderr());
    }

    @Test
    void socketIsPrivateAndFitsWhenTheTemporaryFolderIsDeep() throws IOException {
        Path deep = Files.createDirectory(folder.resolve("d".repeat(120)));
        String script = "test -S $JMPIEXEC_PMI_SOCKET && stat -c '%a %n' ${JMPIEXEC_PMI_SOCKET%/*}";
        String line = Command.jmpiexec("sh", "-c", script)
                .env("TMPDIR", deep.toString())
                .run()
                .assertSuccess()
                .stdout()
                .strip();
        assertTrue(line.startsWith("700 /"), line);
        assertFalse(Files.exists(Path.of(line.substring("700 ".length()))));
    }

    private Command job(String script) throws IOException {
        String scratch = Files.createDirectory(folder.resolve("tmp")).toString();
        return Command.jmpiexec("-n", "2", "sh", "-c", script)
                .directory(folder)
                .env("TMPDIR", scratch)
                .env("JMPI_SHM_DIRECTORY", scratch);
    }

    private void assertEnded(Outcome outcome, int exitCode, String cause) throws IOException {
        assertEquals(exitCode, outcome.exitCode(), outcome::toString);
        assertEquals("jmpiexec: " + cause + "\n", outcome.stderr());
        List<String> pids =
                outcome.stdout().lines().filter(line -> line.matches("\\d+")).toList();
        assertEquals(4, pids.size(), outcome::toString);
        for (String pid : pids) {
            // A zombie has no executable.
            assertFalse(Files.exists(Path.of("/proc", pid, "exe")), "process " + pid + " lives");
        }
        try (Stream<Path> left = Files.list(folder.resolve("tmp"))) {
            assertEquals(List.of(), left.toList());
        }
    }
}
