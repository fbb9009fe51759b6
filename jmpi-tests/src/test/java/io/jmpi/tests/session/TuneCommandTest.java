package io.jmpi.tests.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.profile.Profile;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jmpi tune} on real jobs. Most are of a script, which starts quickly. */
@Tag("process")
class TuneCommandTest {
    private static final String SCRIPT = """
            case ${MODE:-} in
              crash) echo "no such mode" >&2; exit 7 ;;
              hang) echo $$ >hung.new; mv hung.new hung; exec sleep 300 ;;
              wrong) echo 41; exit ;;
              fast) ;;
              *) sleep "$1" ;;
            esac
            echo 42
            """;

    private final Path folder;
    private final Path journal;

    TuneCommandTest(@TempDir Path folder) throws IOException {
        this.folder = folder;
        journal = folder.resolve("jmpi-tuning/journal.jsonl");
        Files.writeString(folder.resolve("app.sh"), SCRIPT);
    }

    private Command tune(String arguments) {
        return Command.of(arguments.split(" "))
                .prefix(Checkout.file("bin/jmpi"), "tune")
                .directory(folder)
                .timeout(Duration.ofMinutes(2));
    }

    private static void assertHas(String part, String text) {
        assertTrue(text.contains(part), text);
    }

    private String trialWith(String mode) throws IOException {
        return Files.readAllLines(journal).stream()
                .filter(line -> line.contains("{\"env.MODE\":\"" + mode + "\"}"))
                .findFirst()
                .orElseThrow();
    }

    private long hungRank() throws IOException {
        return Long.parseLong(Files.readString(folder.resolve("hung")).strip());
    }

    private static boolean runs(long pid) {
        return ProcessHandle.of(pid).flatMap(rank -> rank.info().command()).isPresent();
    }

    @Test
    void crashesHangsAndWrongOutputAreRecordedAndNeverWin() throws IOException {
        Outcome outcome = tune("--trials 14 --only env.* --vary env.MODE=crash,hang,wrong,fast")
                .append("--verify", "cmp - \"$FIRST_OUTPUT\"", "--", "jmpiexec", "sh", "app.sh", "0.7")
                .run()
                .assertSuccess();
        assertHas("many times", outcome.stderr());
        assertHas("\"crashed\"", trialWith("crash"));
        assertHas("exit code 7\\nno such mode", trialWith("crash"));
        assertHas("\"cut-short\"", trialWith("hang"));
        assertFalse(runs(hungRank()));
        assertHas("\"wrong-output\"", trialWith("wrong"));
        assertHas("\"finished\"", trialWith("fast"));
        // On a busy machine, the gain may be within the noise.
        assertEquals(
                outcome.stdout().contains("The defaults are kept") ? Map.of() : Map.of("MODE", "fast"),
                Profile.read(folder.resolve("jmpi-tuning/tuned.profile")).variables());
        assertHas("app.sh", Files.readString(folder.resolve("jmpi-tuning/report.html")));
    }

    @Test
    void aKilledSearchResumesAndEndsTheTrialThatItLeft() throws Exception {
        String arguments = "--trials 3 --only env.* --vary env.MODE=hang -- jmpiexec sh app.sh 0";
        try (Running search = tune(arguments).start()) {
            while (!Files.exists(folder.resolve("hung"))) {
                assertTrue(search.process().isAlive());
                Thread.sleep(10);
            }
            search.process().destroyForcibly();
            search.process().onExit().join();
            long orphan = hungRank();
            List<String> before = Files.readAllLines(journal);
            assertEquals(4, before.size());

            assertHas(
                    "Resuming after 2 trials",
                    tune(arguments).run().assertSuccess().stderr());
            assertFalse(runs(orphan));
            List<String> after = Files.readAllLines(journal);
            assertEquals(before, after.subList(0, 4));
            assertEquals(5, after.size());
        }
        assertHas("another command", tune(arguments + "1").run().assertFailure().stderr());
    }

    /** The script stands in for the launcher's reports on a job that was restarted once. */
    @Test
    void aTrialCostsAllItsAttempts() throws IOException {
        Files.writeString(folder.resolve("twice.sh"), "printf 'jmpiexec: ranks=1 running=%s\\n' 0.25 0.5 >&2\n");
        tune("--trials 3 --only env.* --vary env.MODE=fast -- jmpiexec sh twice.sh")
                .run()
                .assertSuccess();
        assertHas("\"seconds\":0.75", trialWith("fast"));
    }

    @Test
    void betweenHostsLibfabricsTcpIsTriedBesideOurOwn() {
        Transport.requireLibfabric();
        String space = tune("--list --only *.provider -- jmpiexec -launcher fork -hosts a,b -iface lo -n 2")
                .append(Checkout.file("examples/Hello.java"))
                .run()
                .assertSuccess()
                .stdout();
        assertTrue(
                space.lines().anyMatch(line -> line.matches(".*jmpi.fabric.provider = \\[auto].*, tcp(,.*)?")), space);
    }

    @Test
    void aChangedProgramIsNotResumed() throws IOException {
        Path program = Files.writeString(folder.resolve("app"), "#!/bin/sh\necho 1\n");
        assertTrue(program.toFile().setExecutable(true));
        String arguments = "--trials 2 --only env.* --vary env.MODE=fast -- jmpiexec ./app";
        tune(arguments).run().assertSuccess();
        Files.writeString(program, "#!/bin/sh\necho 2\n");
        assertHas(
                "the program has changed", tune(arguments).run().assertFailure().stderr());
    }

    @Test
    void twoSearchesCannotShareAFolder() throws Exception {
        String arguments = "-- jmpiexec -genv MODE hang sh app.sh";
        try (Running search = tune(arguments).start()) {
            while (!Files.exists(folder.resolve("hung"))) {
                assertTrue(search.process().isAlive());
                Thread.sleep(10);
            }
            assertHas(
                    "another search is running",
                    tune(arguments).run().assertFailure().stderr());
            search.process().destroy();
            assertEquals(143, search.await().exitCode());
            assertFalse(runs(hungRank()));
        }
    }

    @Test
    void failingDefaultsAndMistakesStopItAtOnce() {
        assertHas(
                "no such mode",
                tune("-- jmpiexec -genv MODE crash sh app.sh")
                        .run()
                        .assertFailure()
                        .stderr());
        assertHas(
                "fails the verification",
                tune("--verify false -- jmpiexec true").run().assertFailure().stderr());
        assertHas(
                "jmpi.shm.piece",
                tune("--vary jmpi.shm.piece=1g -- jmpiexec true")
                        .run()
                        .assertFailure()
                        .stderr());
    }

    @Test
    void theTraceAndTheCommandPruneTheSpace() {
        String space = tune("--list --skip *.coalesce -- jmpiexec -n 2 -Djmpi.progress=none")
                .append(Checkout.file("examples/Hello.java"))
                .run()
                .assertSuccess()
                .stdout();
        assertHas("jmpi.transport = [auto], fabric", space);
        for (String absent : List.of("mapping", "ranks-per-host", "progress", "eager-limit", ".bcast", "coalesce")) {
            assertFalse(space.contains(absent), space);
        }
    }
}
