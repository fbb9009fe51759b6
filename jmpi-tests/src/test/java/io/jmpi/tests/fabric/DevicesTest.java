package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import io.jmpi.Window;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.FakeHost;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Provider;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code auto} makes of the devices in a fake {@code /sys/class}, with a libfabric that poses as their provider. */
@Tag("process")
class DevicesTest {
    private static final String NOTICE = "jmpi: using TCP although";
    private static final String SET_UP =
            "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && mount --bind \"$0\" /sys/class && exec \"$@\"";

    private Path folder;
    private FakeHost host;

    @BeforeEach
    void makeHost(@TempDir Path temporary) {
        folder = temporary;
        host = new FakeHost(folder).write("sys/class/net/lo/operstate", "unknown");
        Requires.that(onHost(Command.of("true")).run().exitCode() == 0, "network and mount namespaces, and ip");
    }

    @Test
    void ranksSpreadOverSlingshotsDevices() {
        host.cxi(0, -1, "up").cxi(1, -1, "down").cxi(2, -1, "up");
        Outcome outcome =
                posing(Provider.POSING_AS_CXI, "cxi0,cxi1,cxi2", job(3)).run();
        assertUsed(outcome, "cxi cxi0", "cxi cxi0", "cxi cxi2");
    }

    @ParameterizedTest
    @CsvSource({"POSING_AS_EFA, efa, rdma0-rdm", "POSING_AS_OPX, hfi1, rdma0", "POSING_AS_PSM3, ice, rdma0"})
    void theDriverChoosesTheProvider(Provider provider, String driver, String domain) {
        host.verbs("rdma0", driver, 0);
        String expected = provider.setting + " " + domain;
        assertUsed(posing(provider, domain, job(2)).run(), expected, expected);
    }

    @Test
    void aDeviceWhoseProviderIsMissingIsNamedOnce() {
        host.cxi(0, 0, "up");
        Outcome outcome = posing(Provider.POSING_AS_EFA, "none", job(2)).run().assertSuccess();
        List<String> notices =
                outcome.stderr().lines().filter(line -> line.contains(NOTICE)).toList();
        assertEquals(1, notices.size(), outcome::toString);
        assertTrue(notices.getFirst().contains("does not offer cxi for cxi0"), outcome::toString);
        assertEquals("loaded\nloaded\n", outcome.stdout());
    }

    @Test
    void withoutADeviceLibfabricIsNotLoaded() {
        assertEquals(
                "not loaded\nnot loaded\n", onHost(job(2)).run().assertSuccess().stdout());
    }

    @Test
    void theDoctorReportsWhatAJobTakes() {
        host.cxi(0, 0, "up").cxi(1, 1, "up");
        Command doctor = Command.of(Checkout.file("bin/jmpi"), "doctor");
        Outcome outcome = posing(Provider.POSING_AS_CXI, "cxi0,cxi1", doctor).run();
        assertTrue(outcome.stdout().contains("cxi on cxi0, cxi1, by NUMA node"), outcome::toString);
    }

    /** Without the helper's tick, sleeping on a descriptor that stays silent is a hang. */
    private Command job(int ranks) {
        return Job.of(Rank.class, ranks)
                .jvmOptions("-Dio.jmpi.tick=off", "-XX:TieredStopAtLevel=1")
                .args(folder)
                .command();
    }

    private Command posing(Provider provider, String domains, Command command) {
        return onHost(command.env(provider.environment())
                .env("JMPI_TRANSPORT", "auto")
                .env("JMPI_FABRIC_PROVIDER", "auto")
                .env("JMPITEST_POSE_DOMAINS", domains));
    }

    private Command onHost(Command command) {
        return command.prefix(
                "unshare",
                "-rnm",
                "sh",
                "-c",
                SET_UP,
                folder.resolve("sys/class").toString());
    }

    private static void assertUsed(Outcome outcome, String... providersAndDevices) {
        assertEquals(
                List.of(providersAndDevices),
                outcome.assertSuccess().stdout().lines().toList(),
                outcome::toString);
        assertEquals("", outcome.stderr());
    }

    /** Rank 0 is one host and the rest are another. Rank 0 prints what each used, or whether it has loaded libfabric. */
    static final class Rank {
        private static final int BYTES = 1 << 20;

        private Rank() {}

        static void main(String[] args) throws IOException {
            Path memory = Path.of(args[0], System.getenv("PMI_RANK").equals("0") ? "first" : "second");
            System.setProperty(
                    "jmpi.shm.directory", Files.createDirectories(memory).toString());
            Mpi.run(world -> {
                for (int peer = 1; peer < world.size(); peer++) {
                    sendLargeMessages(world, peer);
                }
                putAndGet(world);
                List<String> used = world.allgatherObjects(describe(world));
                if (world.rank() == 0) {
                    used.forEach(IO::println);
                }
            });
        }

        private static void sendLargeMessages(Comm world, int peer) throws InterruptedException {
            byte[] expected = new byte[BYTES];
            new Random(peer).nextBytes(expected);
            try (Arena arena = world.newArena()) {
                MemorySegment memory = arena.allocate(BYTES);
                if (world.rank() == 0) {
                    Thread.sleep(100); // so that the receiver falls asleep
                    world.send(expected, peer, 0);
                    world.send(Buf.of(memory.copyFrom(MemorySegment.ofArray(expected)), Datatype.BYTE), peer, 0);
                } else if (world.rank() == peer) {
                    byte[] array = new byte[BYTES];
                    world.recv(array, 0, 0);
                    world.recv(Buf.of(memory, Datatype.BYTE), 0, 0);
                    assertArrayEquals(expected, array);
                    assertArrayEquals(expected, memory.toArray(ValueLayout.JAVA_BYTE));
                }
            }
        }

        private static void putAndGet(Comm world) {
            long[] sent = new Random(world.rank()).longs(BYTES / Long.BYTES).toArray();
            long[] fetched = new long[sent.length];
            int next = (world.rank() + 1) % world.size();
            try (Window window = Window.allocate(world, BYTES, 1)) {
                window.fence();
                window.put(Buf.of(sent), next, 0);
                window.fence();
                window.get(Buf.of(fetched), next, 0);
                window.fence();
            }
            assertArrayEquals(sent, fetched);
        }

        private static String describe(Comm world) throws IOException {
            String used = List.of("fabric.provider.", "fabric.device.").stream()
                    .flatMap(prefix -> world.counters().keySet().stream()
                            .filter(name -> name.startsWith(prefix))
                            .map(name -> name.substring(prefix.length())))
                    .collect(Collectors.joining(" "));
            boolean loaded = Files.readString(Path.of("/proc/self/maps")).contains("libfabric.so");
            return !used.isEmpty() ? used : loaded ? "loaded" : "not loaded";
        }
    }
}
