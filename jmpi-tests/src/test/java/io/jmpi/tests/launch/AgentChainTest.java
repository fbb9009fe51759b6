package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real agents that are each other's parents: the launcher has only a, which has b, which has c. */
@Tag("process")
@Timeout(180)
class AgentChainTest {
    private static final String CHAIN = "-launcher fork --fan-out 1 -hosts a,b,c";
    private static final String READY = "echo $PPID >agent-$PMI_RANK; echo ready $PMI_RANK;";
    private static final String AWAIT_GO = "until [ -e go ]; do sleep 0.05; done;";

    @TempDir
    Path folder;

    @TempDir
    Path hostsFiles;

    /** The last rank has more input and output than can be under way, so both must go on after the loss. */
    @ParameterizedTest
    @CsvSource({
        "KILL, 1, the agent died of signal 9",
        "KILL, 0, the agent died of signal 9",
        "TERM, 1, its agent was told to stop",
        "STOP, 1, no answer for 4 s"
    })
    void theHostsBelowALostOneSurvive(String signal, int victim, String cause) throws Exception {
        Requires.longFormsIf(victim == 0 || !signal.equals("KILL"));
        String input = "0123456789\n".repeat(40_000);
        String script = READY + "[ $PMI_RANK = " + victim + " ] && exec sleep 300;" + AWAIT_GO + "cat";
        Command command = shell(" --survive --stdin 2 -genv JMPI_PEER_TIMEOUT 4", script);
        try (Running job = start(command.stdin(input))) {
            ControlProbe.signal(signal, agent(victim));
            Files.createFile(folder.resolve("go"));
            Outcome outcome = job.await().assertSuccess();
            assertEquals(input, outcome.stdout().replaceAll("ready .\n", ""));
            String death = "jmpiexec: rank " + victim + " died: host " + "ab".charAt(victim) + ": ";
            assertTrue(outcome.stderr().matches(death + ".*" + cause + ".*\n"), outcome.stderr());
        } finally {
            if (signal.equals("STOP")) {
                ControlProbe.signal("CONT", agent(victim));
            }
        }
        awaitNoFiles();
    }

    @Test
    void aWarningReachesAllAndAnAgentThatIsStoppedOutlastsItsChildren() throws Exception {
        String script = "trap 'echo warned $PMI_RANK' USR1; trap 'sleep $PMI_RANK; echo saved; exit' TERM;" + READY
                + "while :; do sleep 300 & wait; done";
        try (Running job = start(shell("", script))) {
            ControlProbe.signal("USR1", job.process().pid());
            List.of("warned 0", "warned 1", "warned 2").forEach(job::awaitOutput);
            ControlProbe.signal("TERM", agent(0));
            Outcome outcome = job.await();
            assertEquals(143, outcome.exitCode(), outcome::toString);
            assertEquals("jmpiexec: host a: its agent was told to stop\n", outcome.stderr());
            assertEquals(3, outcome.stdout().lines().filter("saved"::equals).count(), outcome::toString);
        }
        awaitNoFiles();
    }

    @ParameterizedTest
    @CsvSource({"launcher, ''", "agent, ''", "launcher, ' --survive'"})
    void nothingOutlivesAKilledProcess(String victim, String options) throws Exception {
        Requires.longFormsIf(victim.equals("agent") || !options.isEmpty());
        try (Running job = start(shell(options + " -genv JMPI_PEER_TIMEOUT 20", READY + "exec sleep 300"))) {
            ProcessHandle last = ProcessHandle.of(agent(2)).orElseThrow();
            ControlProbe.signal(
                    "KILL", victim.equals("agent") ? agent(1) : job.process().pid());
            Outcome outcome = job.await().assertFailure();
            if (victim.equals("agent")) {
                assertTrue(outcome.stderr().matches("jmpiexec: host b: .*signal 9\n"), outcome::toString);
            }
            last.onExit().get();
        }
        awaitNoFiles();
    }

    @Test
    void aSuspendedJobOutlastsThePeerTimeout() throws Exception {
        Requires.longForms();
        String script = "echo $$ >rank-$PMI_RANK;" + READY + AWAIT_GO;
        try (Running job = start(shell(" -genv JMPI_PEER_TIMEOUT 3", script))) {
            ControlProbe.signal("TSTP", job.process().pid());
            Thread.sleep(5000);
            String last = Files.readString(folder.resolve("rank-2")).strip();
            String state = Files.readString(Path.of("/proc", last, "stat"));
            assertTrue(state.matches("(?s).*\\) [TD] .*"), state);
            Files.createFile(folder.resolve("go"));
            ControlProbe.signal("CONT", job.process().pid());
            assertEquals("", job.await().assertSuccess().stderr());
        }
    }

    @Test
    void aDeadlockIsReportedInEachRun() {
        Requires.longForms();
        Outcome outcome = ControlProbe.job(AgentChainTest.class, CHAIN + " --check --restarts 1 -iface lo")
                .run()
                .assertFailure();
        assertEquals(
                2,
                outcome.stderr()
                        .lines()
                        .filter(line -> line.contains("its ranks are deadlocked"))
                        .count(),
                outcome::toString);
    }

    /** Bash speaks PMI through the port that an executable gets. */
    @Test
    void aRankThatAbortsInAFenceIsToldWhichHostIsLate() {
        String script = """
                [ $PMI_RANK = 0 ] && exec sleep 300
                exec 3<>/dev/tcp/${PMI_PORT/://}
                printf 'cmd=%s\\n' "initack pmiid=$PMI_ID" barrier_in 'abort exitcode=5' >&3
                sleep 300
                """;
        Outcome outcome = Command.jmpiexec("-launcher", "fork", "-hosts", "localhost,b", "bash", "-c", script)
                .run();
        String own = Command.of("hostname").run().stdout();
        assertEquals("jmpiexec: rank 1 aborted the job with code 5, while it waited for host " + own, outcome.stderr());
    }

    @Test
    void aFanOutOfNoHostIsRefused() {
        Outcome outcome = Command.jmpiexec("--fan-out", "0", "true").run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains("--fan-out"), outcome::toString);
    }

    static void main() {
        Mpi.run(world -> world.recv(new int[1], (world.rank() + 1) % world.size(), 0));
    }

    private void awaitNoFiles() throws IOException, InterruptedException {
        for (boolean empty = false; !empty; Thread.sleep(20)) {
            try (Stream<Path> files = Files.list(hostsFiles)) {
                empty = files.findAny().isEmpty();
            }
        }
    }

    private long agent(int host) throws IOException {
        return Long.parseLong(Files.readString(folder.resolve("agent-" + host)).strip());
    }

    private Command shell(String options, String script) {
        return Command.jmpiexec((CHAIN + options).split(" ", -1))
                .append("sh", "-c", script)
                .env("TMPDIR", hostsFiles.toString())
                .directory(folder);
    }

    /** A test that runs in the background of a shell has inherited ignored signals. */
    private static Running start(Command command) {
        Running job = command.prefix("env", "--default-signal").start();
        List.of("ready 0", "ready 1", "ready 2").forEach(job::awaitOutput);
        return job;
    }
}
