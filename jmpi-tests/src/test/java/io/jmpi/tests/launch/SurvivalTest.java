package io.jmpi.tests.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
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

/** What jmpiexec takes for a death, and whom it tells. */
@Tag("process")
class SurvivalTest {
    private static final String TWO_HOSTS = "-launcher fork -hosts localhost,b ";

    @TempDir
    Path folder;

    @Test
    void aDeadRankLeavesNothingBehind() throws IOException {
        String script = """
                [ $JMPI_SURVIVE = on ] || exit 9
                [ $PMI_RANK = 0 ] && exit
                sleep 300 & echo $!
                touch "$JMPI_SHM_DIRECTORY/jmpi-$JMPIEXEC_JOB-1"
                kill -KILL $$
                """;
        Outcome outcome = Command.jmpiexec((TWO_HOSTS + "--survive sh -c").split(" ", -1))
                .append(script)
                .env("TMPDIR", folder.toString())
                .env("JMPI_SHM_DIRECTORY", folder.toString())
                .run()
                .assertSuccess();
        assertEquals("jmpiexec: rank 1 died: it exited with code 137 (SIGKILL)\n", outcome.stderr());
        assertFalse(Files.exists(Path.of("/proc", outcome.stdout().strip(), "exe")), "the child lives");
        try (Stream<Path> left = Files.list(folder)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kill -TERM $$ | 143 | no rank has survived
            exit 3        |   3 | exited with code 3
            """)
    void aJobStillFails(String script, int exitCode, String cause) {
        Outcome outcome = Command.jmpiexec("-n", "2", "sh", "-c", script)
                .env("JMPI_SURVIVE", "on")
                .run();
        assertEquals(exitCode, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().endsWith(cause + "\n"), outcome::toString);
    }

    @Test
    void fencesAndListenersLearnOfAnExitWithoutFinalizing() {
        Outcome outcome = ControlProbe.job(SurvivalTest.class, TWO_HOSTS + "-n 3", "exit")
                .run()
                .assertSuccess();
        assertEquals("{2}\n{2}\n", outcome.stdout());
        assertEquals("jmpiexec: rank 2 died: it exited with code 0, without finalizing MPI\n", outcome.stderr());
    }

    @ParameterizedTest
    @CsvSource({"KILL, the agent died of signal 9", "TERM, its agent was told to stop", "STOP, no answer for 3 s"})
    void aLostHostIsADeath(String signal, String cause) {
        Outcome outcome = ControlProbe.job(SurvivalTest.class, TWO_HOSTS + "-Djmpi.peer-timeout=3", "lose", signal)
                .run()
                .assertSuccess();
        assertEquals("{1}\n", outcome.stdout());
        assertEquals(1, outcome.stderr().lines().count(), outcome::toString);
        assertTrue(outcome.stderr().startsWith("jmpiexec: rank 1 died: host b: "), outcome::toString);
        assertTrue(outcome.stderr().contains(cause), outcome::toString);
    }

    @Test
    void theRankThatReachesNobodyIsKilled() {
        Outcome outcome = ControlProbe.job(SurvivalTest.class, TWO_HOSTS + "-n 3", "accuse")
                .run()
                .assertSuccess();
        assertEquals("{1}\n{1}\n", outcome.stdout());
        assertEquals("""
                jmpiexec: killing rank 1, because it cannot reach rank 0: no route
                jmpiexec: rank 1 died: it exited with code 137 (SIGKILL)
                """, outcome.stderr());
    }

    @Test
    void oneRankIsNotKilledForThreeOnASilentHost() {
        String options = "-launcher fork -hosts localhost,b:3 -Djmpi.peer-timeout=600";
        Outcome outcome =
                ControlProbe.job(SurvivalTest.class, options, "silence").run();
        assertEquals("{1, 2, 3}\n", outcome.assertSuccess().stdout());
        assertFalse(outcome.stderr().contains("killing"), outcome::toString);
    }

    @Test
    void aFinishedRankIsAnnouncedOnlyIfItIsAccused() {
        Outcome outcome =
                ControlProbe.job(SurvivalTest.class, "-n 2", "finish").run().assertSuccess();
        assertEquals("jmpiexec: rank 1 died: it exited with code 137 (SIGKILL)\n", outcome.stderr());
    }

    @Test
    void anAbortStillFailsTheJob() {
        Outcome outcome = ControlProbe.job(SurvivalTest.class, "-n 2", "abort").run();
        assertEquals(7, outcome.exitCode(), outcome::toString);
        assertEquals("jmpiexec: rank 1 aborted the job with code 7\n", outcome.stderr());
    }

    static void main(String[] args) throws Exception {
        ControlProbe probe = new ControlProbe();
        probe.control.survive();
        ProcessHandle self = ProcessHandle.current();
        probe.bootstrap.put(
                "agent", Long.toString(self.parent().orElseThrow().pid()).getBytes(US_ASCII));
        probe.bootstrap.fence();
        assertTrue(probe.bootstrap.dead().isEmpty());
        if (args[0].equals("silence")) {
            accuseSilentHost(probe);
            return;
        }
        int victim = args[0].equals("exit") ? 2 : 1;
        if (probe.rank == victim) {
            die(probe, args);
            Thread.sleep(Long.MAX_VALUE);
        }
        probe.bootstrap.fence();
        System.out.println(probe.bootstrap.dead());
        // Only now, so that the death has to be replayed.
        probe.listen();
        if (args[0].equals("finish")) {
            Thread.sleep(200);
            assertFalse(probe.hasUnreadDeath());
            probe.control.accuse(probe.control.jobId(), victim, "it has closed its connection");
        } else if (List.of(args).contains("STOP")) {
            ControlProbe.signal("CONT", Long.parseLong(new String(probe.bootstrap.get(victim, "agent"), US_ASCII)));
        }
        assertEquals(probe.control.jobId() + " " + victim, probe.awaitDeath());
        probe.bootstrap.finish();
    }

    /** A stopped agent is as silent as a cut link. Killing it spares the wait for its timeout. */
    private static void accuseSilentHost(ControlProbe probe) throws Exception {
        if (probe.rank > 0) {
            Thread.sleep(Long.MAX_VALUE);
        }
        long agent = Long.parseLong(new String(probe.bootstrap.get(1, "agent"), US_ASCII));
        ControlProbe.signal("STOP", agent);
        for (int rank = 1; rank <= 3; rank++) {
            probe.control.accuse(probe.control.jobId(), rank, "silence");
        }
        Thread.sleep(2500);
        ControlProbe.signal("KILL", agent);
        probe.bootstrap.fence();
        System.out.println(probe.bootstrap.dead());
        probe.bootstrap.finish();
    }

    private static void die(ControlProbe probe, String[] args) throws Exception {
        switch (args[0]) {
            case "exit" -> Runtime.getRuntime().halt(0);
            case "lose" ->
                ControlProbe.signal(
                        args[1], ProcessHandle.current().parent().orElseThrow().pid());
            case "accuse" -> {
                probe.control.accuse(probe.control.jobId(), 0, "no route");
                probe.control.accuse(probe.control.jobId(), 2, "no route");
            }
            case "finish" -> {
                probe.bootstrap.finish();
                ControlProbe.signal("KILL", ProcessHandle.current().pid());
            }
            default -> {
                probe.bootstrap.abort(7);
                Runtime.getRuntime().halt(7);
            }
        }
    }
}
