package io.jmpi.tests.compat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --compat} with each form of program, and the hint for a program that was started without it. */
@Tag("process")
class CompatFlagTest {
    private static final String PROGRAM = """
            import mpi.*;

            public class Old {
                public static void main(String[] args) throws Exception {
                    String[] own = MPI.Init(args);
                    if (MPI.COMM_WORLD.%s() == 1) System.out.println(args.length + " " + String.join(",", own));
                    MPI.Finalize();
                }
            }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"openmpi, mpj, getRank, 1", "mpj, openmpi, Rank, 4"})
    void runsWithTheFlagAndIsToldOfItWithout(String api, String other, String rankMethod, int arguments)
            throws IOException {
        Path source = Files.writeString(folder.resolve("Old.java"), PROGRAM.formatted(rankMethod));
        String classPath = Checkout.classPath("--compat", api);
        tool("javac", "-cp", classPath, source.toString());
        tool("jar", "cfe", folder + "/old.jar", "Old", "-C", folder.toString(), "Old.class");

        for (String form : new String[] {"Old.java", "old.jar", "-cp . Old", "java -ea -cp . Old"}) {
            Outcome with = jmpiexec("--compat " + api + " -n 2 " + form + " x").assertSuccess();
            assertEquals(arguments + " x\n", with.stdout(), with::toString);

            Outcome without = jmpiexec(form).assertFailure();
            assertTrue(without.stderr().contains("add --compat " + api), without::toString);
            assertFalse(without.stderr().contains("--compat " + other), without::toString);
        }
    }

    @Test
    void givesNoHintToOtherFailures() throws IOException {
        Files.writeString(
                folder.resolve("Old.java"), PROGRAM.formatted("getRank").replace("MPI.Finalize()", "System.exit(3)"));
        Outcome outcome = jmpiexec("--compat openmpi Old.java");
        assertEquals(3, outcome.exitCode(), outcome::toString);
        assertFalse(outcome.stderr().contains("--compat"), outcome::toString);
    }

    @Test
    void namesTheApisThatExist() {
        Outcome outcome = jmpiexec("--compat mpich -cp . Old");
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains("openmpi, mpj or mpijava, not \"mpich\""), outcome::toString);
    }

    private Outcome jmpiexec(String words) {
        return Command.jmpiexec(words.split(" ", -1)).directory(folder).run();
    }

    private static void tool(String name, String... arguments) {
        assertEquals(0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments));
    }
}
