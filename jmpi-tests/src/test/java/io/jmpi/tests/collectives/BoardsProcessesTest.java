package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Boards between processes, where the JNI library runs them. */
@Tag("process")
class BoardsProcessesTest {
    private static Map<String, String> twoLevels() {
        Map<String, String> settings = new TreeMap<>();
        for (Operation operation : Operation.values()) {
            if (operation.algorithms().contains("two-level")) {
                settings.put(operation.setting(), "two-level");
            }
        }
        return settings;
    }

    @Test
    void everyCollectiveInPieces() {
        Job.of(InPieces.class, 3)
                .transport(Transport.SHM)
                .settings(BoardsTest.allShared())
                .run()
                .assertSuccess();
    }

    /** A tier has 16 parts at most, however crowded the host is. */
    @Test
    void inSeveralTiers() {
        Requires.longForms();
        Map<String, String> settings = BoardsTest.allShared();
        settings.put("jmpi.collective.radix", "2");
        Job.of(InTiers.class, 17)
                .transport(Transport.SHM)
                .settings(settings)
                .run()
                .assertSuccess();
    }

    /** Three ranks on one host and two on the other, taking turns in the order of ranks. */
    @Test
    void twoLevelsOnNamespaceHosts() {
        Namespaces.require();
        Requires.that(Files.isExecutable(Path.of("/usr/sbin/sshd")), "sshd");
        List<String> words =
                new ArrayList<>(List.of("-hosts", "h1,h2", "-ppn", "1", "-n", "5", "-cp", Job.testClassPath()));
        twoLevels().forEach((name, value) -> words.add("-D" + name + "=" + value));
        words.add(TwoLevels.class.getName());
        Command.jmpiexec(words.toArray(String[]::new))
                .prefix(Checkout.file("scripts/rigs/hosts"), "2")
                .run()
                .assertSuccess();
    }

    static final class InPieces {
        private InPieces() {}

        static void main() {
            Mpi.run(world -> BoardsTest.sweepWideAndNarrow(world, 20_000));
        }
    }

    static final class InTiers {
        private InTiers() {}

        static void main() {
            Mpi.run(world -> {
                long[] data = LongStream.range(0, 30_000).toArray();
                world.allreduce(Buf.of(data), Op.SUM);
                world.reduce(Buf.of(data), Op.SUM, 11);
                world.bcast(Buf.of(data), 11);
                assertArrayEquals(
                        LongStream.range(0, 30_000).map(i -> 17 * 17 * i).toArray(), data);
                assertEquals(16, world.allreduce(world.rank(), Op.MAX));
            });
        }
    }

    static final class TwoLevels {
        private TwoLevels() {}

        static void main() {
            Mpi.run(world -> {
                long[] data = new long[40_000];
                for (int round = 0; round < 10; round++) {
                    data[data.length - 1] = world.rank();
                    world.barrier();
                    world.allreduce(Buf.of(data), Op.SUM);
                    world.nonblocking().reduce(Buf.of(data), Op.SUM, round % 5).await();
                    world.bcast(Buf.of(data), round % 5);
                    world.allgather(Buf.of(data).slice(0, 500));
                    assertEquals(50, data[data.length - 1]);
                }
                // A rank that waits long tells its neighbours of its calls, in a few short frames.
                assertTrue(world.counters().get("shm.bytes.sent") < 40_000, world.counters()::toString);
                Sweep.runForced(world, twoLevels(), 1);
                try (Comm byHost = world.split(0, world.rank() % 2)) {
                    Sweep.runForced(byHost, twoLevels(), 2);
                }
            });
        }
    }
}
