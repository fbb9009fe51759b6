package io.jmpi.tests.hang;

import static io.jmpi.tests.hang.HangOnThreadsTest.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.tests.cluster.Launchers;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.SideBySide;
import io.jmpi.tests.support.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Deadlock reports, {@code jmpi status} and the report on a time-out. */
@Timeout(120)
@Tag("process")
final class HangTest {
    @Test
    void deadlocksEndACheckedJob() {
        SideBySide.run(
                () -> assertDeadlocksReported(Transport.SHM),
                () -> assertDeadlocksReported(Transport.OWN_TCP),
                () -> assertDeadlocksReported(Transport.TCP));
    }

    /** Blocked jobs use no processor, so they run side by side. */
    private static void assertDeadlocksReported(Transport transport) throws InterruptedException, ExecutionException {
        Map<String, String> variables = transport.environment();
        Callable<Outcome> cycle = () -> reported(jmpiexec("cycle", "--check").env(variables));
        Callable<Outcome> barrier =
                () -> reported(jmpiexec("barrier", "--check").env(variables));
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            var outcomes = threads.invokeAll(List.of(cycle, barrier));
            assertContains(outcomes.get(0).get().stderr(), "receive from rank 1, tag 7, on the world, started at");
            assertContains(outcomes.get(1).get().stderr(), "blocked in barrier", "blocked in recv");
        }
    }

    private static Outcome reported(Command command) {
        Outcome outcome = command.run().assertFailure();

        assertContains(outcome.stderr(), "jmpiexec: deadlock", "cycle: rank 0 -> rank 1 -> rank 0");
        assertEquals(2, outcome.stdout().lines().count(), outcome::toString);
        for (String line : outcome.stdout().lines().toList()) {
            String[] words = line.split(" ", -1);
            Pattern place = Pattern.compile("rank " + words[1] + ":\n.*blocked.*\\(" + words[2] + "\\)");
            assertTrue(place.matcher(outcome.stderr()).find(), outcome::toString);
        }
        return outcome;
    }

    @Test
    void aDeadlockEndsTheJobUnlessARankHasAnotherThread() {
        SideBySide.run(
                () -> assertFalse(reported(jmpiexec("cycle")).stderr().contains("goes on")),
                () -> assertContains(
                        jmpiexec("locks").run().assertFailure().stderr(), "deadlock", "window's lock on rank 1"),
                () -> assertContains(jmpiexec("virtual").run().assertSuccess().stderr(), "deadlock", "goes on"),
                () -> assertEquals(
                        "", jmpiexec("operator").run().assertSuccess().stderr()),
                () -> assertContains(jmpiexec("passing").run().assertFailure().stderr(), "goes on", "ended the job"));
    }

    @Test
    void underAnotherLauncherTheRanksFindADeadlockThemselves() {
        Outcome outcome = Launchers.HYDRA.job(Stuck.class, 2, "cycle").run().assertFailure();
        assertContains(
                outcome.stderr(), "deadlock: ranks 0, 1 of the world", "receive from rank 1, tag 7", "Stuck.java:");
    }

    @Test
    void aJobWithAnotherThreadIsReportedOnceAndGoesOnUntilItsTimeout() {
        try (Running job = jmpiexec("daemon", "--timeout", "12").start()) {
            job.awaitOutput("rank 0");
            job.awaitOutput("rank 1");
            String id = Long.toString(job.process().pid());
            assertContains(
                    status(id).assertSuccess().stdout(),
                    "job " + id + ": 2 ranks of " + Stuck.class.getName(),
                    "pending: receive from rank 0, tag 7",
                    "blocked in recv at " + Stuck.class.getName() + ".cycle(Stuck.java:");
            Outcome outcome = job.await();
            assertEquals(110, outcome.exitCode(), outcome::toString);
            assertEquals(2, outcome.stderr().split("deadlock:", -1).length, outcome::toString);
            String last = outcome.stderr().substring(outcome.stderr().indexOf("the time is up"));
            assertContains(last, "receive from rank 0, tag 7", "receive from rank 1, tag 7", "Stuck.java:");
            assertContains(status(id).assertFailure().stderr(), "no running job " + id);
        }
    }

    @Test
    void ranksThatCannotAnswerAreNamedOnATimeout() {
        Outcome outcome = Command.jmpiexec(
                        "--timeout",
                        "1",
                        "-cp",
                        Job.testClassPath(),
                        Stuck.class.getName(),
                        "cycle",
                        ":",
                        "sleep",
                        "60")
                .run();
        assertEquals(110, outcome.exitCode(), outcome::toString);
        assertContains(outcome.stderr(), "ranks 0-1: no answer");
    }

    @Test
    void aRankThatComputesIsNotReported() {
        assertComputingIsQuiet(8);
    }

    @Test
    void aRankThatComputesForAMinuteIsNotReported() {
        Requires.longForms();
        assertComputingIsQuiet(60);
    }

    private static void assertComputingIsQuiet(int seconds) {
        Outcome outcome = Job.of(Stuck.class, 2)
                .setting("jmpi.check", "on")
                .args("compute", seconds)
                .run()
                .assertSuccess();
        assertFalse(outcome.stderr().contains("deadlock"), outcome::toString);
    }

    @Test
    void withoutJmpiexecARankReportsItsOwnWait() {
        Outcome outcome = Command.of(Checkout.plainJvm(
                        "-Djmpi.hang-report=1", "-cp", Job.wholeClassPath(), LateSender.class.getName()))
                .run()
                .assertSuccess();
        assertContains(outcome.stderr(), "rank 0 has been blocked for 1 s", "receive from rank 0, tag 3");
    }

    static final class LateSender {
        private LateSender() {}

        static void main() {
            Mpi.run(world -> {
                try (var later = Executors.newSingleThreadScheduledExecutor()) {
                    var sent = later.schedule(() -> world.send(new int[1], 0, 3), 3, TimeUnit.SECONDS);
                    world.recv(new int[1], 0, 3);
                    sent.get();
                }
            });
        }
    }

    private static Command jmpiexec(String program, String... options) {
        List<String> words = new ArrayList<>(List.of(options));
        words.addAll(List.of("-n", "2", "-cp", Job.testClassPath(), Stuck.class.getName(), program));
        return Command.jmpiexec(words.toArray(String[]::new)).timeout(Duration.ofSeconds(40));
    }

    private static Outcome status(String id) {
        return Command.of(Checkout.file("bin/jmpi"), "status", id).run();
    }
}
