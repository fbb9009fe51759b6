package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Tasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain JVMs that find each other through their variables. */
@Tag("process")
class ByAddressTest {
    private static String classPath = "";

    private final String port = String.valueOf(Tasks.freePort());

    @BeforeAll
    static void findJmpi() {
        classPath = Job.wholeClassPath();
    }

    private static List<String> java(String classPath, String action) {
        return List.of(Checkout.plainJvm(
                "--enable-native-access=ALL-UNNAMED", "-cp", classPath, Rank.class.getName(), action));
    }

    private Map<String, String> variables(int rank) {
        return Map.of(
                "MASTER_ADDR", "127.0.0.1",
                "MASTER_PORT", port,
                "RANK", String.valueOf(rank),
                "WORLD_SIZE", "2",
                "JMPI_KEY", "a key",
                "JMPI_FABRIC_INTERFACE", "lo");
    }

    private Command rank(int rank, String action) {
        return Command.of(java(classPath, action)).env(variables(rank));
    }

    private static void assertSays(Outcome outcome, String phrase) {
        assertTrue(outcome.stderr().contains(phrase), outcome::toString);
    }

    @Test
    void ranksOfAHostShareMemoryAndTheirChildrenRunAlone() {
        try (Running other = rank(1, "parent").start()) {
            assertEquals(
                    "sum 1 of 2 on shm\n", rank(0, "sum").run().assertSuccess().stdout());
            Outcome parent = other.await().assertSuccess();
            assertEquals("sum 0 of 1 on shm\nsum 1 of 2 on shm\n", parent.stdout());
            assertSays(parent, "was started by a rank");
        }
    }

    /** Neither would notice the other's death in shared memory. */
    @Test
    void containersThatSeeOneDevShmUseTcp() {
        Namespaces.require();
        try (Running other = rank(1, "sum")
                .prefix("unshare", "-pf", "--kill-child", "--mount-proc")
                .start()) {
            assertEquals(
                    "sum 1 of 2 on tcp\n", rank(0, "sum").run().assertSuccess().stdout());
            other.await().assertSuccess();
        }
    }

    @Test
    void aLauncherComesFirst() {
        Outcome outcome =
                Job.of(Rank.class, 3).args("sum").command().env(variables(0)).run();
        assertEquals("sum 3 of 3 on shm\n".repeat(3), outcome.assertSuccess().stdout());
    }

    @Test
    void oneOfSeveralDoesNotRunAlone() {
        Outcome outcome = Command.of(java(classPath, "sum"))
                .env("JOB_COMPLETION_INDEX", "0")
                .run();
        assertEquals("", outcome.assertFailure().stdout());
        assertSays(outcome, "JMPI_RENDEZVOUS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    void aHangIsReportedAndADeathIsNoticed(String transport) {
        Map<String, String> settings = Map.of("JMPI_TRANSPORT", transport, "JMPI_HANG_REPORT", "1");
        try (Running leader = rank(0, "sleep").env(settings).start();
                Running waiting = rank(1, "sum")
                        .env(settings)
                        .prefix("sh", "-c", "exec \"$@\" 2>&1", "sh")
                        .start()) {
            waiting.awaitOutput("rank 1 has been blocked for 1 s");
            leader.process().destroyForcibly();
            Outcome outcome = waiting.await().assertFailure();
            assertTrue(outcome.stdout().contains("lost rank 0"), outcome::toString);
        }
    }

    /** The other rank is past the last fence by then. */
    @Test
    void aRankThatFailsLateInItsStartIsLost() {
        Command unable = rank(0, "sum")
                .env("JMPI_SHM_SINGLE_COPY", "on")
                .env("JDK_JAVA_OPTIONS", "-XX:+UseSerialGC -Dstay=true");
        try (var _ = unable.start()) {
            assertSays(rank(1, "sum").run().assertFailure(), "lost rank 0");
        }
    }

    @Test
    void anExceptionReachesTheCallerAndFailsThePeer() {
        try (Running failing = rank(0, "throw").start()) {
            assertSays(rank(1, "sum").run().assertFailure(), "lost rank 0");
            assertEquals("caught\n", failing.awaitOutput("caught\n"));
        }
    }

    @Test
    void theLeadersNameMayResolveLate(@TempDir Path folder) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "");
        Path security = Files.writeString(folder.resolve("security"), "networkaddress.cache.negative.ttl=0\n");
        String options = "-Djdk.net.hosts.file=" + hosts + " -Djava.security.properties=" + security;
        try (Running follower = rank(1, "late")
                        .env("MASTER_ADDR", "leader")
                        .env("JDK_JAVA_OPTIONS", options)
                        .start();
                Running leader = rank(0, "sum").start()) {
            follower.awaitOutput("joining");
            Files.writeString(hosts, "127.0.0.1 leader\n");
            leader.await().assertSuccess();
            follower.await().assertSuccess();
        }
    }

    @Test
    void theKeyIsNotListed() {
        Outcome outcome = Command.of(Checkout.file("bin/jmpi"), "settings")
                .env("JMPI_KEY", "opensesame")
                .run();
        assertTrue(outcome.assertSuccess().stdout().contains("JMPI_KEY"));
        assertFalse(outcome.stdout().contains("opensesame"));
    }

    static final class Rank {
        private Rank() {}

        static void main(String[] args) throws InterruptedException {
            if (args[0].equals("late")) {
                Thread.ofPlatform().daemon().start(Rank::announceRetries);
            }
            try {
                Mpi.run(world -> act(world, args[0]));
            } catch (RuntimeException e) {
                if (!(e instanceof ArithmeticException || Boolean.getBoolean("stay"))) {
                    throw e;
                }
                IO.println("caught");
                Thread.sleep(Long.MAX_VALUE);
            }
        }

        /** Once the main thread pauses between two attempts. */
        private static void announceRetries() {
            while (Thread.getAllStackTraces().values().stream()
                    .map(List::of)
                    .map(List::toString)
                    .noneMatch(stack -> stack.contains("parkNanos") && stack.contains("Follower.gather"))) {
                LockSupport.parkNanos(20_000_000);
            }
            IO.println("joining");
        }

        private static void act(Comm world, String action) throws IOException, InterruptedException {
            switch (action) {
                case "sleep" -> Thread.sleep(Long.MAX_VALUE);
                case "throw" -> throw new ArithmeticException();
                case "parent" ->
                    new ProcessBuilder(java(System.getProperty("java.class.path"), "sum"))
                            .inheritIO()
                            .start()
                            .waitFor();
                default -> {}
            }
            IO.println("sum " + world.allreduce(world.rank(), Op.SUM) + " of " + world.size() + " on "
                    + (world.counters().containsKey("tcp.frames.sent") ? "tcp" : "shm"));
        }
    }
}
