package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands in the places where a checkout may find itself. */
@Tag("process")
class FreshCheckoutTest {
    private static final String SUM = """
            import io.jmpi.*;
            void main() {
                Mpi.run(world -> IO.println(world.allreduce(world.rank() + 1, Op.SUM)));
            }
            """;

    @TempDir
    Path folder;

    @Test
    void runsAsRootWithOnlyLoopbackAndBuildsNothing() throws IOException {
        Requires.that(
                Command.of("unshare", "-rn", "true").run().exitCode() == 0, "the right to make network namespaces");
        Path source = Files.writeString(folder.resolve("Sum.java"), SUM);
        Outcome outcome = Command.of(Checkout.file("scripts/run"), "-n", "3", source.toString())
                .prefix(
                        "unshare",
                        "-rn",
                        "sh",
                        "-c",
                        "\"$0\" link set lo up && id -u && \"$@\"",
                        Requires.program("ip"))
                .env("XDG_CACHE_HOME", folder.toString())
                .run();
        assertEquals("0\n6\n6\n6\n", outcome.assertSuccess().stdout());
        assertFalse(outcome.stderr().contains("building"), outcome::toString);
    }

    @Test
    void copyInAFolderWithASpaceBuildsOnceAndAgainWhenStale() throws IOException {
        Path copy = Files.createDirectory(folder.resolve("my checkout"));
        Command.of("sh", "-c", "tar -c --exclude=target --exclude=.git . | tar -x -C \"$0\"", copy.toString())
                .run()
                .assertSuccess();
        Files.writeString(copy.resolve("Sum.java"), SUM);
        Path link = Files.createSymbolicLink(folder.resolve("jmpiexec"), copy.resolve("bin/jmpiexec"));

        try (Running first = in(copy, "scripts/run", "-n", "2", "Sum.java").start();
                Running second =
                        in(copy, link.toString(), "cat").stdin("kept\n").start()) {
            Outcome sum = first.await().assertSuccess();
            Outcome cat = second.await().assertSuccess();
            assertEquals("3\n3\n", sum.stdout());
            assertEquals("kept\n", cat.stdout());
            assertTrue(sum.stderr().contains("building") != cat.stderr().contains("building"), sum + "\n" + cat);
        }
        assertEquals("", in(copy, "bin/jmpiexec", "true").run().assertSuccess().stderr());

        Files.writeString(copy.resolve("jmpi-api/src/main/java/io/jmpi/Mpi.java"), "}", StandardOpenOption.APPEND);
        Outcome broken = in(copy, "bin/jmpiexec", "echo", "ran").run().assertFailure();
        assertEquals("", broken.stdout());
        assertTrue(broken.stderr().contains("Mpi.java"), broken::toString);
    }

    private Command in(Path checkout, String... words) {
        return Command.of(words).prefix("env").directory(checkout).timeout(Duration.ofMinutes(5));
    }
}
