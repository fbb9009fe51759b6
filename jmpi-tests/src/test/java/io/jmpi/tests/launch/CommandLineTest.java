package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class CommandLineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 2                           |   2 | name a program
            -n                             |   2 | -n needs a value
            -n 0 true                      |   2 | from 1 to 4096, not "0"
            -n many true                   |   2 | not "many"
            -n 99999999999 true            |   2 | not "99999999999"
            --timeot=3 true                |   2 | --timeout
            -ea Hello.java                 |   2 | write -J-ea
            -J -ea Hello.java              |   2 | as one word
            -Xmx1g true                    |   2 | -Xmx1g is for a JVM
            -Djmpi.transprot=shm true      |   2 | jmpi.transport
            -Djmpi.transport=smh true      |   2 | "smh"
            Absent.java                    |   1 | Absent.java: no such file
            jmpi-cli/target/lib/jmpi.jar   |   1 | names no Main-Class
            ./pom.xml                      | 126 | not executable
            no-such-program                | 127 | not on the PATH
            """)
    void refusesWithOneLine(String arguments, int exitCode, String cause) {
        Outcome outcome = Command.jmpiexec(arguments.split(" ")).run();
        assertEquals(exitCode, outcome.exitCode(), outcome::toString);
        assertEquals("", outcome.stdout());
        assertEquals(1, outcome.stderr().lines().count(), outcome::toString);
        assertTrue(outcome.stderr().contains(cause), outcome::toString);
    }

    @Test
    void helpShowsTheFormsAndOptions() {
        String help = Command.jmpiexec("--help").run().assertSuccess().stdout();
        assertTrue(help.contains("FILE.jar") && help.contains("--timeout SECONDS"), help);
    }

    @Test
    void classPathHoldsTheRuntimeAndNoTool() {
        List<Path> jars =
                Stream.of(jmpi("classpath").strip().split(":")).map(Path::of).toList();
        assertEquals(
                List.of(
                        "jmpi-api.jar",
                        "jmpi-core.jar",
                        "jmpi-collectives.jar",
                        "jmpi-fabric.jar",
                        "jmpi-native.jar",
                        "jmpi-text.jar",
                        "jmpi-trace.jar",
                        "jmpi-profile.jar",
                        "jna-jpms.jar",
                        "commons-io.jar",
                        "gson.jar",
                        "jspecify.jar"),
                jars.stream().map(jar -> jar.getFileName().toString()).toList());
        assertTrue(jars.stream().allMatch(jar -> jar.isAbsolute() && Files.isRegularFile(jar)));
    }

    @Test
    void jvmAcceptsTheJvmOptions() {
        Outcome outcome = Command.of("-XX:+PrintCommandLineFlags", "--version")
                .prefix(jmpi("jvm-options", "-n", "3").strip().split(" "))
                .prefix(Checkout.java())
                .run();
        assertEquals("", outcome.assertSuccess().stderr());
        assertTrue(outcome.stdout().contains("-XX:+UseG1GC"), outcome::toString);
        assertTrue(outcome.stdout().contains("-XX:MaxRAMPercentage=25"), outcome::toString);
    }

    /** The shell holds the lock that another starting JVM would, and then becomes the JVM. */
    @Test
    void aLockedFileForJpsLeavesTheOutputClean() {
        Requires.program("flock");
        String script = """
                folder=/tmp/hsperfdata_$(id -un)
                mkdir -p -m 755 "$folder" && exec 9>"$folder/$$" && flock 9 && exec "$@" -version
                """;
        Command plain = Command.of("sh", "-c", script, "sh", Checkout.java());
        assertTrue(plain.run().assertSuccess().stdout().contains("locked by another process"));
        Command rank = plain.append(jmpi("jvm-options").strip().split(" "));
        assertEquals("", rank.run().assertSuccess().stdout());
    }

    @Test
    void aLogsFormatFromTheEnvironmentIsKept() {
        Outcome outcome = Command.jmpiexec("-n", "1", "examples/Hello.java")
                .env("JAVA_TOOL_OPTIONS", "-Xlog:gc::pid")
                .run()
                .assertSuccess();
        assertTrue(outcome.stdout().lines().anyMatch(line -> line.matches("\\[\\d+] Using G1")), outcome::toString);
    }

    @Test
    void settingsAreListedWithTheirVariables() {
        String settings = jmpi("settings");
        assertTrue(settings.contains("jmpi.transport (JMPI_TRANSPORT)"), settings);
        assertTrue(settings.contains("auto, shm, tcp, fabric"), settings);
    }

    private static String jmpi(String... arguments) {
        return Command.of(arguments)
                .prefix(Checkout.file("bin/jmpi"))
                .run()
                .assertSuccess()
                .stdout();
    }
}
