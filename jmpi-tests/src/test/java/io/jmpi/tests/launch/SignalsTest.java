package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Signals to jmpiexec reach the ranks of all hosts, which get time to act on them. */
@Tag("process")
class SignalsTest {
    private static final String TWO_HOSTS = "-launcher fork -hosts localhost,b";

    /** It needs more than the second that the ranks of a failed job get. */
    private static final String SAVER = "trap 'sleep 1.5; echo saved; touch saved-$PMI_RANK; exit' TERM;"
            + " echo $PPID >starter-$PMI_RANK; echo ready $PMI_RANK; sleep 300 & wait";

    @TempDir
    Path folder;

    @Test
    void aStoppedJobHasItsGraceOnAllHosts() throws Exception {
        try (Running job =
                start(shell("", "trap 'sleep 1.5; echo saved; exit' TERM; echo ready $PMI_RANK; sleep 300 & wait"))) {
            ControlProbe.signal("TERM", job.process().pid());
            Outcome outcome = job.await();
            assertEquals(143, outcome.exitCode(), outcome::toString);
            assertTrue(outcome.stdout().endsWith("saved\nsaved\n"), outcome::toString);
        }
    }

    @Test
    void anAgentOutlivesWarningsAndItsSigtermStopsTheJob() throws Exception {
        try (Running job = start(shell(" --restarts 1", SAVER).directory(folder))) {
            ProcessHandle agent = agent();
            for (String warning : List.of("USR1", "USR2")) {
                ControlProbe.signal(warning, agent.pid());
                ControlProbe.signal(warning, agent.parent().orElseThrow().pid());
            }
            ControlProbe.signal("TERM", agent.pid());
            Outcome outcome = job.await();
            assertEquals(143, outcome.exitCode(), outcome::toString);
            assertEquals("jmpiexec: host b: its agent was told to stop\n", outcome.stderr());
            assertEquals(2, outcome.stdout().lines().filter("saved"::equals).count(), outcome::toString);
        }
    }

    @Test
    void aSurvivingJobLosesAStoppedHostAfterItsGrace() throws Exception {
        String script = "[ $PMI_RANK = 0 ] && echo ready 0 && until [ -e saved-1 ]; do sleep 0.05; done && exit; ";
        try (Running job = start(shell(" --survive", script + SAVER).directory(folder))) {
            ControlProbe.signal("TERM", agent().pid());
            Outcome outcome = job.await().assertSuccess();
            assertEquals("jmpiexec: rank 1 died: host b: its agent was told to stop\n", outcome.stderr());
            assertTrue(outcome.stdout().endsWith("saved\n"), outcome::toString);
        }
    }

    @Test
    void anAgentThatLosesTheLauncherLetsTheGraceRunOut() throws Exception {
        String script = "echo $$ >rank-$PMI_RANK; trap 'echo asked $PMI_RANK;"
                + " for i in 1 2 3 4 5; do sleep 0.3; echo $i; done; touch saved-$PMI_RANK; sleep 300' TERM;"
                + " echo ready $PMI_RANK; sleep 300 & wait";
        try (Running job = start(shell(" --grace 4", script).directory(folder))) {
            ProcessHandle rank = processIn("rank-1");
            ControlProbe.signal("TERM", job.process().pid());
            job.awaitOutput("asked 1");
            job.process().destroyForcibly();
            rank.onExit().get(30, TimeUnit.SECONDS);
            assertTrue(Files.exists(folder.resolve("saved-1")));
        }
    }

    @Test
    void aTimeoutHasTheGraceAndNoMore() {
        String script = "trap 'sleep 1.3; echo saved; sleep 300' TERM; sleep 300 & wait";
        Outcome outcome = Command.jmpiexec("--timeout", "1", "--grace", "3", "sh", "-c", script)
                .timeout(Duration.ofSeconds(60))
                .run();
        assertEquals(110, outcome.exitCode(), outcome::toString);
        assertEquals("saved\n", outcome.stdout());
    }

    @Test
    void aSecondInterruptKillsAtOnce() throws Exception {
        String script = "trap 'echo asked $PMI_RANK' TERM; echo ready $PMI_RANK; while :; do sleep 1 & wait; done";
        try (Running job = start(shell(" --grace 600", script))) {
            ControlProbe.signal("INT", job.process().pid());
            job.awaitOutput("asked 0");
            job.awaitOutput("asked 1");
            Thread.sleep(200);
            ControlProbe.signal("INT", job.process().pid());
            Outcome outcome = job.await();
            assertEquals(130, outcome.exitCode(), outcome::toString);
            assertEquals("jmpiexec: interrupted\n", outcome.stderr());
        }
    }

    @Test
    void warningsReachTheHandlersOfJavaRanks() throws Exception {
        Path source = Files.writeString(folder.resolve("Warned.java"), """
                void main() throws Exception {
                    var both = new CountDownLatch(2);
                    for (String name : List.of("USR1", "USR2")) {
                        sun.misc.Signal.handle(new sun.misc.Signal(name), signal -> {
                            IO.println(signal);
                            both.countDown();
                        });
                    }
                    IO.println("ready " + System.getenv("PMI_RANK"));
                    both.await();
                }
                """);
        try (Running job = start(Command.jmpiexec(TWO_HOSTS.split(" ", -1)).append(source.toString()))) {
            ControlProbe.signal("USR1", job.process().pid());
            ControlProbe.signal("USR2", job.process().pid());
            assertEquals(
                    List.of("SIGUSR1", "SIGUSR1", "SIGUSR2", "SIGUSR2", "ready 0", "ready 1"),
                    job.await().assertSuccess().stdout().lines().sorted().toList());
        }
    }

    @Test
    void aSuspendedJobOutlastsThePeerTimeout() throws Exception {
        String script = "(until [ -e go ]; do sleep 0.05; done) & echo $$; echo $!; echo ready $PMI_RANK; wait";
        try (Running job = start(shell(" -genv JMPI_PEER_TIMEOUT 2", script).directory(folder))) {
            List<String> pids =
                    new ArrayList<>(List.of(Long.toString(job.process().pid())));
            job.awaitOutput("ready")
                    .lines()
                    .filter(line -> line.matches("\\d+"))
                    .forEach(pids::add);
            assertEquals(5, pids.size());
            ControlProbe.signal("TSTP", job.process().pid());
            Thread.sleep(3000);
            for (String pid : pids) {
                // A shell that was stopped within vfork waits for its stopped child instead.
                assertTrue("TD".contains(stateOf(pid)), pid + " is in the state " + stateOf(pid));
            }
            Files.createFile(folder.resolve("go"));
            ControlProbe.signal("CONT", job.process().pid());
            assertEquals("", job.await().assertSuccess().stderr());
        }
    }

    @Test
    void aContinueRightAfterASuspendIsNotLost() throws Exception {
        String script = "echo ready $PMI_RANK; until [ -e go ]; do sleep 0.05; done";
        try (Running job = start(shell("", script).directory(folder))) {
            String pid = Long.toString(job.process().pid());
            Command.of("sh", "-c", "kill -s TSTP $0; sleep 0.01; kill -s CONT $0; sleep 1", pid)
                    .run()
                    .assertSuccess();
            Files.createFile(folder.resolve("go"));
            assertEquals("", job.await().assertSuccess().stderr());
        }
    }

    @Test
    void aFailingMainThreadDoesNotCutAHookShort() throws Exception {
        try (Running job = start(ControlProbe.job(SignalsTest.class, "-n 2"))) {
            ControlProbe.signal("TERM", job.process().pid());
            Outcome outcome = job.await();
            assertTrue(outcome.stdout().endsWith("saved\nsaved\n"), outcome::toString);
        }
    }

    static void main(String[] args) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            main.interrupt();
            LockSupport.parkNanos(Duration.ofMillis(1500).toNanos());
            System.out.println("saved");
        }));
        Mpi.run(world -> {
            System.out.println("ready " + world.rank());
            Thread.sleep(Long.MAX_VALUE);
        });
    }

    private ProcessHandle agent() throws IOException {
        return processIn("starter-1");
    }

    private ProcessHandle processIn(String file) throws IOException {
        long pid = Long.parseLong(Files.readString(folder.resolve(file)).strip());
        return ProcessHandle.of(pid).orElseThrow();
    }

    private static Command shell(String options, String script) {
        return Command.jmpiexec((TWO_HOSTS + options).split(" ", -1)).append("sh", "-c", script);
    }

    /** A test that runs in the background of a shell has inherited ignored signals. */
    private static Running start(Command command) {
        Running job = command.prefix("env", "--default-signal").start();
        job.awaitOutput("ready 0");
        job.awaitOutput("ready 1");
        return job;
    }

    private static String stateOf(String pid) throws IOException {
        String stat = Files.readString(Path.of("/proc", pid, "stat"));
        return stat.substring(stat.lastIndexOf(')') + 2).substring(0, 1);
    }
}
