package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Spawn;
import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** jmpiexec starts more worlds for a rank, and answers for them. */
@Tag("process")
class SpawnedWorldsTest {
    private static final String PORT = "a port; $(with) \"any\" text é";
    private static final String LONG_ARGUMENT = "ü ".repeat(5000);

    @Test
    void childrenInheritAndOutliveTheirParent() {
        Outcome outcome = ControlProbe.job(
                        SpawnedWorldsTest.class,
                        "-l -launcher fork -hosts localhost,b -Dcolour=red -Dsize=1",
                        "inherit")
                .env("JMPI_TRACE", "never-made")
                .run()
                .assertSuccess();
        assertEquals(
                List.of("[1.0] behind an agent: true", "[1.1] behind an agent: false"),
                outcome.stdout().lines().sorted().toList());
        assertEquals("", outcome.stderr());
    }

    @Test
    void badRequestsAndEarlyFailuresConcernOnlyTheParent() {
        assertEquals(
                "",
                ControlProbe.job(SpawnedWorldsTest.class, "-n 1", "refusals")
                        .run()
                        .assertSuccess()
                        .stderr());
    }

    @Test
    void aLaterFailureEndsAllWorlds() {
        Outcome outcome =
                ControlProbe.job(SpawnedWorldsTest.class, "-n 1", "watch", "3").run();
        assertEquals(3, outcome.exitCode(), outcome::toString);
        assertEquals("jmpiexec: world 1: rank 0 exited with code 3\n", outcome.stderr());
    }

    @Test
    void aParentHearsOfItsChildsDeath() {
        Outcome outcome = ControlProbe.job(SpawnedWorldsTest.class, "--survive", "watch", "137")
                .run();
        assertEquals(
                "jmpiexec: rank 0 of world 1 died: it exited with code 137 (SIGKILL)\n",
                outcome.assertSuccess().stderr());
    }

    @Test
    void aChildSharesItsParentsHostButNotItsFiles() {
        Outcome outcome = ControlProbe.job(SpawnedWorldsTest.class, "-launcher fork -hosts b -Dlog=%r.%%r", "share")
                .run()
                .assertSuccess();
        assertEquals(
                List.of("0.%r -XX:MaxRAMPercentage=75.0 true", "1.0.%r -XX:MaxRAMPercentage=37.5 true"),
                outcome.stdout().lines().sorted().toList());
    }

    @Test
    void aChildCannotMakeTheJobSurvive() {
        Outcome outcome = ControlProbe.job(SpawnedWorldsTest.class, "-n 1", "watch", "137")
                .run();
        assertEquals(137, outcome.exitCode(), outcome::toString);
    }

    @Test
    void aWorldThatEndedBeforeTheDeathIsNoSurvivor(@TempDir Path folder) {
        Outcome outcome = ControlProbe.job(SpawnedWorldsTest.class, "--survive", "outlive")
                .env("TMPDIR", folder.toString())
                .run();
        assertEquals(137, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().endsWith("no rank has survived\n"), outcome::toString);
    }

    @ParameterizedTest
    @ValueSource(strings = {"40 localhost", "400 localhost", "40 b"})
    void spawnsInTurnLeakNothing(String countAndHost, @TempDir Path folder) {
        Requires.longFormsIf(!countAndHost.equals("40 localhost"));
        ControlProbe.job(SpawnedWorldsTest.class, "-launcher fork", ("many " + countAndHost).split(" ", -1))
                .env("TMPDIR", folder.toString())
                .run()
                .assertSuccess();
        assertEquals(List.of(), List.of(folder.toFile().list()));
    }

    static void main(String[] args) throws Exception {
        ControlProbe probe = new ControlProbe();
        switch (args[0]) {
            case "inherit" -> spawnHeirs(probe);
            case "heir" -> checkInheritance(probe, args[1]);
            case "refusals" -> checkRefusals(probe.control);
            case "watch" -> {
                probe.listen();
                String child = spawn(probe.control, Spawn.of(1, SpawnedWorldsTest.class, "halt", args[1]));
                assertEquals(child + " 0", probe.awaitDeath());
            }
            case "share" -> {
                printShare();
                spawn(
                        probe.control,
                        Spawn.of(1, SpawnedWorldsTest.class, "sharer").onHosts("localhost"));
            }
            case "sharer" -> {
                probe.control.ready();
                printShare();
            }
            case "outlive" -> outliveChild(probe.control);
            case "mark" -> {
                probe.control.ready();
                assertTrue(new File(System.getenv("TMPDIR"), "mark").createNewFile());
            }
            case "halt" -> {
                probe.control.survive();
                probe.control.ready();
                Runtime.getRuntime().halt(Integer.parseInt(args[1]));
            }
            default -> checkLeaks(probe.control, Integer.parseInt(args[1]), args[2]);
        }
        probe.bootstrap.finish();
    }

    /** Rank 1 asks, from the host b, which therefore wins the tie. */
    private static void spawnHeirs(ControlProbe probe) {
        assertNull(probe.control.parentPort());
        probe.bootstrap.fence();
        if (probe.rank == 1) {
            Spawn heirs = Spawn.of(2, SpawnedWorldsTest.class, "heir", LONG_ARGUMENT)
                    .withOptions("-Dsize=2", "-cp", "/more.jar")
                    .withEnvironment(Map.of("SHAPE", "round", "JMPI_HANG_REPORT", "7"))
                    .inFolder(Path.of("/"));
            Map<String, String> settings = Map.of("jmpi.trace", "", "jmpi.check", "on", "jmpi.hang-report", "5");
            String child = probe.control.spawn(List.of(heirs), PORT, "unused", settings);
            assertEquals(probe.control.jobId() + ".1", child);
            assertTrue(JobControl.shareLauncher(child, probe.control.jobId()));
            assertFalse(JobControl.shareLauncher(child, "another.1"));
        }
        probe.bootstrap.fence();
    }

    private static void checkInheritance(ControlProbe probe, String argument) {
        probe.control.ready();
        Settings settings = Settings.ofProcess(Map.of());
        assertEquals(LONG_ARGUMENT, argument);
        assertEquals(PORT, probe.control.parentPort());
        assertEquals(
                "red 2 /",
                String.join(
                        " ", System.getProperty("colour"), System.getProperty("size"), System.getProperty("user.dir")));
        assertEquals("round", System.getenv("SHAPE"));
        assertTrue(System.getProperty("java.class.path").endsWith(":/more.jar"));
        assertNull(settings.given(CoreSettings.TRACE));
        assertEquals("on", settings.given(CoreSettings.CHECK));
        assertEquals("7", settings.given(CoreSettings.HANG_REPORT));
        System.out.println("behind an agent: " + isBehindAgent());
    }

    private static boolean isBehindAgent() {
        ProcessHandle starter = ProcessHandle.current().parent().orElseThrow();
        return starter.info().commandLine().orElseThrow().contains("remote.Agent");
    }

    private static void printShare() {
        String heap = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:MaxRAM"))
                .findFirst()
                .orElseThrow();
        System.out.println(System.getProperty("log") + " " + heap + " " + isBehindAgent());
    }

    /** Each world has a folder, which is removed when it has ended. */
    private static void outliveChild(JobControl control) throws InterruptedException {
        List<File> folders = List.of(new File(System.getenv("TMPDIR")));
        int before = entriesOf(folders);
        spawn(control, Spawn.of(1, SpawnedWorldsTest.class, "mark"));
        while (!new File(folders.getFirst(), "mark").delete()) {
            Thread.sleep(10);
        }
        while (entriesOf(folders) > before) {
            Thread.sleep(10);
        }
        Runtime.getRuntime().halt(137);
    }

    private static void checkRefusals(JobControl control) throws InterruptedException {
        Spawn valid = Spawn.ofCommand(1, "true");
        Map<String, Spawn> refused = Map.of(
                "at least 1 rank", Spawn.ofCommand(0, "true"),
                "at most 4096", Spawn.ofCommand(Integer.MAX_VALUE, "true"),
                "is empty", Spawn.ofCommand(1),
                "NUL", Spawn.ofCommand(1, "a\0b"),
                "longer than", Spawn.ofCommand(1, "true", "x".repeat(1 << 20)),
                "no host name", valid.onHosts("-v"),
                "no name of a variable", valid.withEnvironment(Map.of("A=B", "")),
                "JVM options", valid.withOptions("-ea"),
                "followed by a class path", Spawn.of(1, Object.class).withOptions("-cp"));
        refused.forEach((reason, program) -> {
            MpiException e = assertThrows(MpiException.class, () -> spawn(control, program));
            assertEquals(ErrorClass.SPAWN, e.errorClass());
            assertTrue(e.getMessage().contains(reason), e.getMessage());
        });
        assertEquals("rank 0 exited without meeting its parent", awaitFailure(control, valid));
        assertEquals(
                "rank 1 exited with code 5",
                awaitFailure(control, Spawn.ofCommand(2, "sh", "-c", "[ $PMI_RANK = 1 ] && exit 5; exec sleep 300")));
        assertTrue(awaitFailure(control, Spawn.ofCommand(1, "/no/such/program")).startsWith("cannot start rank 0"));
    }

    private static void checkLeaks(JobControl control, int count, String host) throws InterruptedException {
        long launcher = ProcessHandle.current().parent().orElseThrow().pid();
        List<File> held = List.of(
                new File("/proc/" + launcher + "/fd"),
                new File("/proc/" + launcher + "/task"),
                new File(System.getenv("TMPDIR")));
        int before = entriesOf(held);
        for (int i = 0; i < count; i++) {
            awaitFailure(control, Spawn.ofCommand(1, "true").onHosts(host));
        }
        // The JDK keeps some threads in pools.
        int allowed = before + 25;
        for (int look = 0; look < 100 && entriesOf(held) > allowed; look++) {
            Thread.sleep(100);
        }
        assertTrue(entriesOf(held) <= allowed, before + " grew to " + entriesOf(held));
    }

    private static int entriesOf(List<File> folders) {
        return folders.stream().mapToInt(folder -> folder.list().length).sum();
    }

    private static String spawn(JobControl control, Spawn program) {
        return control.spawn(List.of(program), PORT, "", Map.of());
    }

    private static String awaitFailure(JobControl control, Spawn program) throws InterruptedException {
        String child = spawn(control, program);
        String cause;
        while ((cause = control.whySpawnFailed(child)) == null) {
            Thread.sleep(10);
        }
        return cause;
    }
}
