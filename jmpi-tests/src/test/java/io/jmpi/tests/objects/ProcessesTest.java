package io.jmpi.tests.objects;

import static io.jmpi.tests.objects.Checks.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Message;
import io.jmpi.Mpi;
import io.jmpi.Request;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Objects between processes. */
@Tag("process")
class ProcessesTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void theSuiteHolds(Transport transport) {
        Requires.longFormsIf(transport != Transport.SHM);
        Outcome outcome = Job.of(Suite.class, 3).transport(transport).run().assertSuccess();
        assertEquals(Suite.TESTS.names(), outcome.stdout().lines().toList());
    }

    @Test
    void theSuiteHoldsWhenNoSendIsBuffered() {
        Outcome outcome = Job.of(Suite.class, 3)
                .setting("jmpi.unexpected-budget", "0")
                .run()
                .assertSuccess();
        assertEquals(Suite.TESTS.names().size(), outcome.stdout().lines().count());
    }

    @Test
    void recordsOfASourceFileTravel(@TempDir Path folder) throws IOException {
        String source = Files.writeString(folder.resolve("Points.java"), """
                import io.jmpi.*;

                private record Point<T>(T x) {}

                void main() {
                    Mpi.run(world -> {
                        var all = world.allgatherObjects(new Point<>(world.rank()));
                        try (TaskPool<Point<Integer>, Point<String>> pool = TaskPool.open(world, p -> new Point<>("#" + p.x()))) {
                            if (pool != null) {
                                IO.println(pool.map(all));
                            }
                        }
                    });
                }
                """).toString();
        Outcome launched = Command.jmpiexec("-n", "2", source).run().assertSuccess();
        assertEquals("[Point[x=#0], Point[x=#1]]", launched.stdout().strip());

        String classPath = Checkout.classPath();
        Outcome plain =
                Command.of(Checkout.plainJvm("-cp", classPath, source)).run().assertSuccess();
        assertEquals("[Point[x=#0]]", plain.stdout().strip());
    }

    @Test
    void anObjectTooLargeForTheHeapIsAnError() {
        Outcome outcome = Job.of(TooLarge.class, 1)
                .jvmOptions("-Xmx64m", "-XX:MaxDirectMemorySize=1g")
                .run()
                .assertSuccess();
        assertEquals("still usable", outcome.stdout().strip());
    }

    static final class TooLarge {
        private TooLarge() {}

        static void main() {
            Mpi.run(world -> {
                List<byte[]> huge = Collections.nCopies(200, new byte[1 << 20]);
                assertFails(ErrorClass.NO_MEM, () -> world.allgatherObjects(huge), "cannot encode");
                MemorySegment outsideTheHeap = Arena.global().allocate(200 << 20);
                Request send = world.isend(Buf.of(outsideTheHeap, Datatype.BYTE), 0, 0);
                assertFails(ErrorClass.NO_MEM, () -> world.recvObject(0, 0), "dropped");
                send.await();
                IO.println(world.allgatherObjects("still usable").getFirst());
            });
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void anObjectMayExceedTwoGibibytes(Transport transport) {
        Requires.longForms();
        Outcome outcome = Job.of(Huge.class, 2)
                .transport(transport)
                .jvmOptions("-Xmx6g")
                .run()
                .assertSuccess();
        assertTrue(Long.parseLong(outcome.stdout().strip()) > Integer.MAX_VALUE, outcome::toString);
    }

    static final class Huge {
        private static final int ROWS = 270;

        private Huge() {}

        static void main() {
            Mpi.run(world -> {
                long[] row = new Random(1).longs(1_000_003).toArray();
                if (world.rank() == 0) {
                    world.sendObject(Collections.nCopies(ROWS, row), 1, 0);
                    return;
                }
                Message message = world.claim(0, 0);
                List<long[]> rows = message.recvObject();
                assertEquals(ROWS, rows.size());
                rows.forEach(received -> assertArrayEquals(row, received));
                IO.println(message.status().bytes());
            });
        }
    }
}
