package io.jmpi.tests.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive's commands with all that is Linux's own switched off, by {@code scripts/rigs/not-linux}. */
@Tag("process")
class OtherSystemTest {
    private static final String PROGRAM = """
            import io.jmpi.*;

            void main() {
                Mpi.run(world -> {
                    int size = world.size(), left = (world.rank() + size - 1) % size;
                    for (int length : new int[] {1, 4096, 1 << 20}) {
                        int[] out = IntStream.range(0, length).map(i -> i + world.rank()).toArray();
                        int[] in = new int[length];
                        Request receive = world.irecv(Buf.of(in), left, 0);
                        world.send(out, (world.rank() + 1) % size, 0);
                        receive.await();
                        world.allreduce(Buf.of(out), Op.MAX);
                        for (int i = 0; i < length; i++) {
                            if (in[i] != i + left || out[i] != i + size - 1) throw new AssertionError(i);
                        }
                    }
                    boolean linux = Stream.of("/proc/self", "/sys/kernel", "/dev/shm").anyMatch(f -> new File(f).exists());
                    IO.println(System.getProperty("os.name") + " " + linux);
                });
            }
            """;

    @TempDir
    static Path folder;

    private static Archive archive;

    @BeforeAll
    static void unpack() throws IOException {
        archive = Archive.unpackInto(folder);
    }

    @Test
    void processesExchangeMessagesOfAllSizes() throws IOException {
        Files.writeString(folder.resolve("Ring.java"), PROGRAM);
        Outcome outcome = elsewhere("bin/jmpiexec", "-n", "3", "Ring.java").run();
        assertEquals("FreeBSD false\n".repeat(3), outcome.assertSuccess().stdout());
    }

    @Test
    void doctorSaysWhyThereIsNoJniLibrary() {
        Outcome outcome = elsewhere("bin/jmpi", "doctor").run().assertSuccess();
        assertTrue(outcome.stdout().contains("the JNI library is for Linux"), outcome::toString);
    }

    @Test
    void bindingIsRefusedWithTheReason() {
        Outcome outcome =
                elsewhere("bin/jmpiexec", "--bind-to", "core", "true").run().assertFailure();
        assertTrue(outcome.stderr().contains("takes Linux"), outcome::toString);
    }

    @Test
    void aFailedRankEndsTheOthers() {
        assertEquals("7 ended\n", script("""
                "$0"/jmpiexec sh -c 'echo $$ >pid; exec sleep 60' : sh -c 'until [ -s pid ]; do sleep 0.1; done; exit 7'
                printf '%s ' $?
                """));
    }

    @Test
    void statusFindsAJobWhoseRanksEndWhenItsLauncherIsKilled() {
        assertEquals("0 ended\n", script("""
                "$0"/jmpiexec sh -c 'echo $$ >pid; exec sleep 60' &
                until [ -s pid ]; do sleep 0.1; done
                "$0"/jmpi status $! >&2
                printf '%s ' $?
                kill -KILL $!
                """));
    }

    /** Runs a script whose rank leaves its id in a file. The rig ends all processes, so the rank is awaited inside. */
    private static String script(String text) {
        String awaitRank = """
                for _ in {1..100}; do
                  kill -0 "$(<pid)" 2>/dev/null || exec echo ended
                  sleep 0.1
                done
                """;
        return elsewhere("/bin/bash", "-c", "rm -f pid\n" + text + awaitRank, archive.file("bin"))
                .run()
                .assertSuccess()
                .stdout();
    }

    private static Command elsewhere(String name, String... arguments) {
        Namespaces.require();
        return archive.command(name, arguments).prefix(Checkout.file("scripts/rigs/not-linux"));
    }
}
