package io.jmpi.tests.window;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.ParallelFile;
import io.jmpi.Window;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each case outlasts the five seconds of a close that unwinds, so pairs of ranks run them side by side. */
class ClosingTest {
    private static final Duration LATE = Duration.ofSeconds(6);

    @Test
    @Timeout(60)
    void aCloseWaitsForASlowPeerUnlessAnExceptionUnwinds(@TempDir Path folder) {
        Mpi.runThreads(8, world -> {
            Comm pair = Objects.requireNonNull(world.split(world.rank() / 2, 0));
            switch (world.rank() / 2) {
                case 0 -> lateAccess(pair);
                case 1 -> lateWrite(pair, folder.resolve("late"));
                case 2 -> unwind(pair, Window.create(pair, Buf.of(new long[1])));
                default -> unwind(pair, ParallelFile.open(pair, folder.resolve("unwound"), CREATE, WRITE));
            }
            world.barrier();
        });
    }

    private static void lateAccess(Comm pair) throws InterruptedException {
        long[] memory = new long[1];
        try (Window window = Window.create(pair, Buf.of(memory))) {
            if (pair.rank() == 1) {
                Thread.sleep(LATE);
                window.lock(0);
                window.put(Buf.of(new long[] {7}), 0, 0);
                window.unlock(0);
            }
        }
        assertEquals(pair.rank() == 0 ? 7 : 0, memory[0]);
    }

    private static void lateWrite(Comm pair, Path path) throws Exception {
        try (ParallelFile file = ParallelFile.open(pair, path, CREATE, WRITE)) {
            if (pair.rank() == 1) {
                Thread.sleep(LATE);
                file.writeAt(Buf.of(new byte[] {7}), 0);
            }
        }
        assertArrayEquals(new byte[] {7}, Files.readAllBytes(path));
    }

    /** Rank 1 closes only once rank 0 is past its own close. */
    @SuppressWarnings("try") // the body throws at once
    private static void unwind(Comm pair, AutoCloseable resource) throws Exception {
        if (pair.rank() == 0) {
            assertThrows(IllegalStateException.class, () -> {
                try (resource) {
                    throw new IllegalStateException();
                }
            });
        }
        pair.barrier();
        resource.close();
    }
}
