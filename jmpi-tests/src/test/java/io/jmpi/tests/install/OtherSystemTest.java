package io.jmpi.tests.install;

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
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive's commands with all that is Linux's own switched off, by {@code scripts/rigs/not-linux}. */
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
    void statusFindsAJobWhoseRanksEndWhenItsLauncherIsKilled() throws Exception {
        try (Running job = elsewhere("bin/jmpiexec", "sh", "-c", "echo $$ ready; exec sleep 60")
                .start()) {
            long pid = Long.parseLong(job.awaitOutput("ready").split(" ", 2)[0]);
            ProcessHandle rank = ProcessHandle.of(pid).orElseThrow();
            ProcessHandle launcher = rank.parent().orElseThrow();
            elsewhere("bin/jmpi", "status", Long.toString(launcher.pid())).run().assertSuccess();

            launcher.destroyForcibly();
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
            while (isRunning(rank) && deadline - System.nanoTime() > 0) {
                Thread.sleep(20);
            }
            assertFalse(isRunning(rank));
        }
    }

    /** A zombie is alive, but has no command. */
    private static boolean isRunning(ProcessHandle process) {
        return process.info().command().isPresent();
    }

    private static Command elsewhere(String name, String... arguments) {
        Requires.rootWithNamespaces();
        return archive.command(name, arguments).prefix(Checkout.file("scripts/rigs/not-linux"));
    }
}
