package io.jmpi.tests.window;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.Window;
import io.jmpi.tests.support.Batch;
import io.jmpi.tests.support.Tasks;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The tests of windows again with no message buffered, and those that need a job of their own. */
class WindowsOnThreadsTest {
    static final Batch TESTS = Batch.of(AccessTest.class, ContentionTest.class, EpochTest.class, MisuseTest.class)
            .upTo(4);

    @Test
    @Timeout(120)
    void holdsWithoutCredit() {
        Mpi.runThreads(4, Map.of("jmpi.unexpected-budget", "0"), world -> TESTS.run(world, _ -> {}));
    }

    @Test
    @Timeout(60)
    void anExceptionGetsPastClose() {
        IllegalStateException thrown = assertThrows(
                IllegalStateException.class,
                () -> Mpi.runThreads(2, world -> {
                    try (Window window = Window.create(world, Buf.of(new int[1]))) {
                        window.fence();
                        if (world.rank() == 0) {
                            throw new IllegalStateException("the program's own");
                        }
                        world.barrier();
                    }
                }));
        assertEquals("the program's own", thrown.getMessage());
    }

    @Test
    void holdsBetweenJoinedSessionsOfOneJvm() throws Exception {
        Tasks.runJoined(4, world -> TESTS.run(world, _ -> {}));
    }
}
