package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.ParallelFile;
import io.jmpi.Rendezvous;
import io.jmpi.Window;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Tasks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM that hosts many joined sessions keeps no thread, descriptor or shared memory of them, with no help from the collector. */
@Tag("process")
class SessionsInTurnTest {
    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    void leaveNoThreadDescriptorOrMapping(String transport) {
        Job.of(Host.class, 1).jvmOptions("-Xmx1g").args(transport).run().assertSuccess();
    }

    static final class Host {
        private Host() {}

        static void main(String[] args) throws Exception {
            Map<String, String> settings = new HashMap<>(Tasks.ON_LOOPBACK);
            settings.put("jmpi.transport", args[0]);
            runJobs(1, settings, false); // the JDK keeps some descriptors from its first socket
            String before = holdings();
            for (int i = 0; i < 200; i++) {
                runJobs(1, settings, false);
            }
            runJobs(2, settings, false);
            runJobs(2, settings, true);
            assertEquals(before, holdings());
        }

        private static String holdings() throws IOException {
            return "threads "
                    + Thread.getAllStackTraces().keySet().stream()
                            .map(Thread::getName)
                            .filter(name -> !name.equals("task"))
                            .sorted()
                            .toList()
                    + ", descriptors " + new File("/proc/self/fd").list().length + ", shared mappings "
                    + Files.readAllLines(Path.of("/proc/self/maps")).stream()
                            .filter(line -> line.contains("/dev/shm/"))
                            .count();
        }

        private static void runJobs(int jobs, Map<String, String> settings, boolean aborts) throws Exception {
            List<Future<?>> tasks = new ArrayList<>();
            for (int job = 0; job < jobs; job++) {
                Rendezvous rendezvous = Tasks.rendezvous(2);
                int addend = job + 1;
                for (int rank : new int[] {0, 1}) {
                    tasks.add(Tasks.start(() -> {
                        try (MpiSession session = Mpi.join(rank, rendezvous, settings)) {
                            work(session.world(), addend, aborts);
                        }
                        return null;
                    }));
                }
            }
            for (Future<?> task : tasks) {
                Tasks.await(task);
            }
        }

        private static void work(Comm world, int addend, boolean aborts) throws IOException {
            try (Comm copy = world.dup();
                    Window window = Window.allocate(copy, 8, 1)) {
                window.fence();
                copy.bcast(Buf.of(new byte[300_000]), 0);
                assertEquals(2 * addend, copy.allreduce(addend, Op.SUM));
            }
            if (aborts) {
                Path file = Files.createTempFile("jmpitest", ".bin");
                var _ = Window.allocate(world, 8, 1);
                var _ = ParallelFile.open(
                        Objects.requireNonNull(world.split(world.rank(), 0)), file, StandardOpenOption.READ);
                Files.delete(file);
                if (world.rank() == 0) {
                    world.recv(new int[1], 1, 0);
                    assertThrows(MpiException.class, () -> world.abort(1));
                } else {
                    world.send(new int[1], 0, 0);
                    assertThrows(MpiException.class, world::barrier);
                }
            }
        }
    }
}
