package io.jmpi.tests.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The four forms of jmpiexec, all run from a folder whose name has a space. */
@Tag("process")
class ProgramFormsTest {
    private static final String SUM = """
            import io.jmpi.*;
            public class Sum {
                public static void main(String[] args) {
                    Mpi.run(world -> IO.println(world.allreduce(world.rank(), Op.SUM) + " " + java.util.List.of(args)));
                }
            }
            """;

    private Path folder;

    @BeforeEach
    void makeFolder(@TempDir Path temporary) throws IOException {
        folder = Files.createDirectory(temporary.resolve("my programs"));
    }

    @Test
    void compactSourceFileGetsItsArgumentsUnchanged() throws IOException {
        write("Compact.java", """
                import module io.jmpi;
                void main(String[] args) {
                    Mpi.run(world -> IO.println(world.rank() + "/" + world.size() + List.of(args)));
                }
                """);
        Outcome outcome = jmpiexec("-np", "2", "Compact.java", "-n", "a b", "@file", "$HOME", "", "--", "'\"");
        String arguments = "[-n, a b, @file, $HOME, , --, '\"]";
        assertEquals(
                List.of("0/2" + arguments, "1/2" + arguments),
                outcome.assertSuccess().stdout().lines().sorted().toList());
    }

    @Test
    void addedModulesReachTheCompilerInEverySpelling() throws IOException {
        write("Lanes.java", "void main() { IO.println(jdk.incubator.vector.IntVector.SPECIES_128.length()); }");
        for (String spelling : List.of("-J--add-modules=", "--add-modules ", "-J--add-modules -J")) {
            String[] words = (spelling + "ALL-DEFAULT,jdk.incubator.vector Lanes.java").split(" ", -1);
            assertEquals("4\n", jmpiexec(words).assertSuccess().stdout());
        }
    }

    @Test
    void jarMainClassAndJavaCommandJoinOneJob() throws IOException {
        String jmpi = Checkout.classPath();
        String classes = folder.resolve("classes").toString();
        tool("javac", "-cp", jmpi, "-d", classes, write("Sum.java", SUM).toString());
        tool("jar", "-cfe", folder.resolve("sum.jar").toString(), "Sum", "-C", classes, ".");

        for (Outcome outcome : List.of(
                jmpiexec("-n", "3", "-jar", "sum.jar", "x"),
                jmpiexec("-n", "3", "-cp", "classes", "Sum", "x"),
                jmpiexec("-n", "3", "java", "-cp", jmpi + ":classes", "Sum", "x"))) {
            assertEquals("3 [x]\n".repeat(3), outcome.assertSuccess().stdout());
        }
    }

    @Test
    void executableRunsInTheLaunchersFolderAndSeesNoOuterLauncher() throws IOException {
        String script = "echo $PMI_RANK $PMI_SIZE $MPI_LOCALRANKID $MPI_LOCALNRANKS $MINE $PMI_FD$PMIX_RANK$(pwd -P)";
        Outcome outcome = command("-n", "2", "sh", "-c", script)
                .env("PMI_FD", "7")
                .env("PMIX_RANK", "5")
                .env("MINE", "kept")
                .run();
        assertEquals(
                List.of("0 2 0 2 kept " + folder.toRealPath(), "1 2 1 2 kept " + folder.toRealPath()),
                outcome.assertSuccess().stdout().lines().sorted().toList());
    }

    @Test
    void rerunUsesTheCacheUntilAnyOfItsSourcesChanges() throws IOException {
        write("src/app/Main.java", "package app; class Main { void main() { IO.println(lib.Word.TEXT); } }");
        write("src/lib/Word.java", "package lib; public class Word { public static final String TEXT = \"one\"; }");
        assertEquals("one\n", jmpiexec("src/app/Main.java").assertSuccess().stdout());

        Outcome rerun = command("src/app/Main.java")
                .env("JDK_JAVA_OPTIONS", "--limit-modules=java.base")
                .run();
        assertEquals("one\n", rerun.assertSuccess().stdout(), "ran without the compiler's module");

        write("src/lib/Word.java", "package lib; public class Word { public static final String TEXT = \"two\"; }");
        assertEquals("two\n", jmpiexec("src/app/Main.java").assertSuccess().stdout());
        try (Stream<Path> files = Files.walk(folder.resolve("src"))) {
            assertEquals(2, files.filter(Files::isRegularFile).count(), "nothing is written beside the sources");
        }
    }

    @Test
    void sourceRunsWithoutACacheFolder() throws IOException {
        write("One.java", "void main() { IO.println(1); }");
        Outcome outcome = command("One.java")
                .env("XDG_CACHE_HOME", folder.resolve("One.java").toString())
                .run();
        assertEquals("1\n", outcome.assertSuccess().stdout());
    }

    @Test
    void sourceIsReadAsEditorsSaveIt() throws IOException {
        String text = "void main() {\r\n  IO.println((int) '\u00e9');\r\n}\r\n";
        for (byte[] bytes : List.of(
                ("\uFEFF" + text).getBytes(UTF_8),
                text.getBytes(UTF_16),
                ("// K\u00f6ln\n" + text.replace("'\u00e9'", "233")).getBytes(ISO_8859_1))) {
            Files.write(folder.resolve("Saved.java"), bytes);
            assertEquals("233\n", jmpiexec("Saved.java").assertSuccess().stdout());
        }
    }

    @Test
    void aStrayByteInALiteralIsRefusedWithItsCure() throws IOException {
        Files.writeString(folder.resolve("Saved.java"), "void main() {\n  IO.println(\"K\u00f6ln\");\n}\n", ISO_8859_1);
        String said = jmpiexec("Saved.java").assertFailure().stderr();
        assertTrue(said.contains("Saved.java:2") && said.contains("Save the file as UTF-8"), said);
    }

    @Test
    void compileErrorIsShownOnceWithItsLine() throws IOException {
        write("Bad.java", "void main() {\n  int x = \"text\";\n}\n");
        Outcome outcome = jmpiexec("-n", "3", "Bad.java");
        assertEquals(1, outcome.exitCode());
        assertEquals(
                1,
                outcome.stderr().lines().filter(l -> l.contains("Bad.java:2")).count(),
                outcome::toString);
    }

    @Test
    void jvmGetsItsShareAndTheUsersOptionsWin() throws IOException {
        write("Jvm.java", """
                void main() {
                    IO.println(java.lang.management.ManagementFactory.getGarbageCollectorMXBeans().getFirst().getName()
                        + "," + Runtime.getRuntime().availableProcessors()
                        + "," + getClass().getModule().isNativeAccessEnabled()
                        + "," + getClass().desiredAssertionStatus()
                        + "," + System.getProperty("p"));
                }
                """);
        int share = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        assertEquals(
                ("G1 Young Generation," + share + ",true,false,null\n").repeat(2),
                jmpiexec("-n", "2", "Jvm.java").assertSuccess().stdout());
        assertEquals(
                "Copy,7,true,true,a=b c\n",
                jmpiexec("-XX:+UseSerialGC", "-XX:ActiveProcessorCount=7", "-J-ea", "-Dp=a=b c", "Jvm.java")
                        .assertSuccess()
                        .stdout());
    }

    @Test
    void missingMainClassFailsWithTheCause() {
        Outcome outcome = jmpiexec("-n", "2", "-cp", ".", "Absent");
        assertEquals(1, outcome.exitCode());
        assertTrue(outcome.stderr().contains("ClassNotFoundException: Absent"), outcome::toString);
    }

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private Command command(String... arguments) {
        return Command.jmpiexec(arguments)
                .directory(folder)
                .env("XDG_CACHE_HOME", folder.resolve("cache").toString());
    }

    private Outcome jmpiexec(String... arguments) {
        return command(arguments).run();
    }

    private static void tool(String name, String... arguments) {
        assertEquals(0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments));
    }
}
