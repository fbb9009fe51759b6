package io.jmpi.tests.window;

import static io.jmpi.tests.window.WindowsOnThreadsTest.TESTS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Window;
import io.jmpi.tests.rdma.RdmaTest;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests of windows again between processes, and those that need a job of their own. */
@Tag("process")
class WindowsTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void holdsBetweenProcesses(Transport transport) {
        String output = Job.of(Suite.class, 4)
                .transport(transport)
                .run()
                .assertSuccess()
                .stdout();
        assertEquals(TESTS.names(), output.lines().toList());
    }

    @Test
    void holdsOnThePathsOfADevice() {
        Job job = Job.of(Suite.class, 4).transport(Transport.TCP_LIBFABRIC2).jvmOptions(RdmaTest.AS_DEVICE);
        assertEquals(TESTS.names(), job.run().assertSuccess().stdout().lines().toList());
    }

    /** Ranks that do not see each other's shared memory count as being on different hosts. */
    @Test
    void atomicsHoldAcrossSharedMemoryAndFabric(@TempDir Path folder) throws IOException {
        List<Path> hosts =
                List.of(Files.createDirectory(folder.resolve("0")), Files.createDirectory(folder.resolve("1")));
        Job job = Job.of(TwoHosts.class, 8)
                .transport(Transport.TCP)
                .setting("jmpi.transport", "auto")
                .args(folder);
        assertEquals("done\n", job.run().assertSuccess().stdout());
        for (Path host : hosts) {
            assertEquals(List.of(), List.of(host.toFile().list()));
        }
    }

    @Test
    void aFullDevShmMeansPrivateMemoryOrAnError() {
        String unshare = Requires.program("unshare");
        String mount = "mount -t tmpfs -o size=16m tmpfs /dev/shm";
        Requires.that(Command.of(unshare, "-rm", "sh", "-c", mount).run().exitCode() == 0, "mount namespaces");
        Command job = Job.of(Large.class, 2)
                .transport(Transport.SHM)
                .setting("jmpi.shm.directory", "/dev/shm")
                .args(32 << 20)
                .command()
                .prefix(unshare, "-rm", "sh", "-c", mount + " && \"$@\" && ls -A /dev/shm", "sh");
        assertEquals("NO_MEM\n", job.run().assertSuccess().stdout());
    }

    @Test
    void allocatesMoreThanTwoGibibytes() {
        Requires.longForms();
        Job job = Job.of(Large.class, 2).transport(Transport.SHM).args((1L << 31) + 4096);
        assertTrue(job.run().assertSuccess().stdout().matches("(SHARED|NO_MEM)\n"));
    }

    static final class Suite {
        private Suite() {}

        static void main() {
            Mpi.run(world -> TESTS.run(world, System.out::println));
        }
    }

    static final class TwoHosts {
        private TwoHosts() {}

        static void main(String[] args) {
            int host = Integer.parseInt(System.getenv("PMI_RANK")) % 2;
            System.setProperty("jmpi.shm.directory", args[0] + "/" + host);
            Mpi.run(world -> {
                assertEquals(
                        ErrorClass.WIN,
                        assertThrows(MpiException.class, () -> Window.allocateShared(world, 8, 1))
                                .errorClass());
                try (Window window = Window.allocate(world, 8, 1)) {
                    assertEquals(8, window.memory(host).byteSize());
                    assertThrows(MpiException.class, () -> window.memory(1 - host));
                }
                longAccessesReachBothHosts(world);
                ContentionTest tests = new ContentionTest();
                tests.eightRanksDrawEachNumberOnce(world);
                tests.exclusiveLocksShutOutWritersAndReaders(world);
                if (world.rank() == 0) {
                    IO.println("done");
                }
            });
        }

        /** The next rank is on the other host, and the one after it on this. A part lies amid others in its host's file. */
        private static void longAccessesReachBothHosts(Comm world) {
            int count = 40_000;
            int size = world.size();
            try (Window window = Window.allocate(world, count, Datatype.LONG)) {
                long[] seen = new long[count];
                window.fence();
                window.put(Buf.of(series(world.rank(), count)), (world.rank() + 1) % size, 0);
                window.fence();
                for (int ahead = 1; ahead <= 2; ahead++) {
                    window.get(Buf.of(seen), (world.rank() + ahead) % size, 0);
                    window.fence();
                    assertArrayEquals(series((world.rank() + ahead - 1) % size, count), seen);
                }
            }
            assertEquals(8L * count, world.counters().get("fabric.bytes.put"));
            assertEquals(8L * count, world.counters().get("fabric.bytes.got"));
        }

        private static long[] series(long rank, int count) {
            return LongStream.range(rank * count, (rank + 1) * count).toArray();
        }
    }

    /** Both ranks add to the last long of rank 0's part. Then rank 0 says what comes of a shared window of that size. */
    static final class Large {
        private Large() {}

        static void main(String[] args) {
            long bytes = Long.parseLong(args[0]);
            Mpi.run(world -> {
                long mine = world.rank() == 0 ? bytes : 0;
                try (Window window = Window.allocate(world, mine, 1)) {
                    window.fence();
                    window.accumulate(Buf.of(new long[] {21}), Op.SUM, 0, bytes - 8);
                    window.fence();
                    if (world.rank() == 0) {
                        assertEquals(42, window.memory().get(ValueLayout.JAVA_LONG, bytes - 8));
                    }
                }
                Object outcome;
                try (Window window = Window.allocateShared(world, mine, 1)) {
                    outcome = window.kind();
                } catch (MpiException e) {
                    assertTrue(String.valueOf(e.getMessage()).contains("jmpi.shm.directory"), e::getMessage);
                    outcome = e.errorClass();
                }
                if (world.rank() == 0) {
                    IO.println(outcome);
                }
            });
        }
    }
}
