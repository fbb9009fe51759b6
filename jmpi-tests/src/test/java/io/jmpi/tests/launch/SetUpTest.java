package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The set-up scripts on a bare machine: a PATH of basic tools, and package managers that only pretend. */
@Tag("process")
class SetUpTest {
    @TempDir
    Path folder;

    private Path bin;

    @BeforeEach
    void makeBareMachine() throws IOException {
        bin = Files.createDirectory(folder.resolve("bin"));
        for (String tool : List.of("bash", "env", "find", "flock", "readlink", "mkdir", "ln", "cp", "true")) {
            script(bin.resolve(tool), "exec '" + Requires.program(tool) + "' \"$@\"");
        }
        Path checkout = Files.createDirectories(folder.resolve("checkout/bin")).getParent();
        Command.of("cp", "-r", "scripts", checkout.toString()).run().assertSuccess();
        script(checkout.resolve("bin/jmpiexec"), "echo \"jmpiexec $*\"");
        script(bin.resolve("apt-cache"), "exit 100");
        script(bin.resolve("sudo"), "shift; exec \"$@\"");
    }

    @Test
    void installsWhatIsMissingAndSaysSo() throws IOException {
        script(bin.resolve("apt-get"), "[ $1 = update ] || for t in mvn cc; do ln -s true \"${0%/*}/$t\"; done");
        Outcome outcome = run().assertSuccess();
        assertEquals("jmpiexec -n 4 Heat.java\n", outcome.stdout());
        assertTrue(outcome.stderr().contains("installing maven gcc libc6-dev with apt-get"), outcome::toString);
        assertFalse(outcome.stderr().contains("missing"), outcome::toString);
    }

    @Test
    void printsOneCommandWhenItCannotInstall() throws IOException {
        script(bin.resolve("apt-get"), "exit 100");
        script(bin.resolve("sudo"), "exit 1");
        Outcome outcome = run().assertFailure();
        assertEquals("", outcome.stdout());
        assertTrue(
                outcome.stderr()
                        .contains("sh -c 'apt-get update && apt-get install -y --no-install-recommends maven gcc"),
                outcome::toString);
    }

    @Test
    void goesOnWithoutACCompiler() throws IOException {
        script(bin.resolve("mvn"), "exit 0");
        Outcome outcome = run().assertSuccess();
        assertEquals("jmpiexec -n 4 Heat.java\n", outcome.stdout());
        assertTrue(outcome.stderr().contains("without a C compiler"), outcome::toString);
    }

    @Test
    void takesTheJdkFromCondaForgeWhereTheSystemHasNoneThatIsNewEnough() throws IOException {
        Path jdkScript = folder.resolve("checkout/scripts/lib/jdk.sh");
        Files.writeString(jdkScript, Files.readString(jdkScript).replaceFirst("jdk_version=\\d+", "jdk_version=999"));
        script(bin.resolve("mvn"), "exit 0");
        script(bin.resolve("cc"), "exit 0");
        script(bin.resolve("apt-get"), "exit 0");
        assertTrue(run().assertFailure().stderr().contains("offers no JDK 999"));

        script(bin.resolve("micromamba"), """
                [ "$6 $7 $8 $9" = '--override-channels -c conda-forge openjdk=999' ] || exit 1
                mkdir -p "$5/lib/jvm/bin" && cp "$0" "$5/lib/jvm/bin/javac"
                echo 'JAVA_VERSION="999.0.1"' >"$5/lib/jvm/release"
                """);
        assertTrue(run().assertSuccess().stderr().contains("installing openjdk from conda-forge"));
        assertEquals("", run().assertSuccess().stderr());
    }

    @Test
    void asksCondaForgeForASoundJdkFirst() throws IOException {
        Path jdkScript = folder.resolve("checkout/scripts/lib/jdk.sh");
        Files.writeString(jdkScript, Files.readString(jdkScript).replaceFirst("jdk_version=\\d+", "jdk_version=999"));
        for (String tool : List.of("mvn", "cc", "apt-get")) {
            script(bin.resolve(tool), "exit 0");
        }
        script(bin.resolve("micromamba"), """
                [ "$2" != --dry-run ] || exit 0
                echo "installed $9"
                mkdir -p "$5/lib/jvm/bin" && cp "$0" "$5/lib/jvm/bin/javac"
                echo 'JAVA_VERSION="999.0.3"' >"$5/lib/jvm/release"
                """);
        assertTrue(run().assertSuccess().stderr().contains("installed openjdk>=999.0.3,<1000"));
    }

    private Outcome run() {
        return Command.of(folder.resolve("checkout/scripts/run").toString(), "-n", "4", "Heat.java")
                .prefix("env", "-u", "MAMBA_EXE", "-u", "CONDA_EXE", "PATH=" + bin)
                .env("XDG_CACHE_HOME", folder.resolve("cache").toString())
                .run();
    }

    private static void script(Path file, String body) throws IOException {
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        assertTrue(file.toFile().setExecutable(true));
    }
}
