package io.jmpi.tests.data;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Hardware;
import io.jmpi.Mpi;
import io.jmpi.Pending;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.Window;
import io.jmpi.WindowKey;
import io.jmpi.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The small calls that a program from C may use. */
class PortingTest {
    @MpiTest
    void aWindowKeepsAttributesUntilItCloses(Comm world) {
        List<String> deleted = new ArrayList<>();
        WindowKey<String> first = new WindowKey<>("first", (window, value) -> deleted.add(window.name() + value));
        WindowKey<String> second = new WindowKey<>("second", (_, value) -> deleted.add(value));
        Window closed;
        try (Window window = Window.allocate(world, 8, 1)) {
            closed = window;
            window.setName("w:");
            assertEquals(Optional.empty(), window.attribute(first));
            window.setAttribute(first, "a");
            window.setAttribute(first, "b");
            window.setAttribute(second, "c");
            window.removeAttribute(second);
            window.setAttribute(second, "d");
            assertEquals(Optional.of("b"), window.attribute(first));
        }
        assertEquals(List.of("w:a", "c", "d", "w:b"), deleted);
        assertFails(ErrorClass.WIN, "attribute", () -> closed.attribute(first));
    }

    @MpiTest
    void aFutureIsAwaitedBesideMessages(Comm world) {
        CompletableFuture<String> work = new CompletableFuture<>();
        Pending<String> own = world.requestOf(work);
        Request message = world.irecv(Buf.of(new int[1]), 1 - world.rank(), 0);
        assertEquals(-1, Request.testAny(message, own));
        work.completeAsync(() -> "done", CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
        assertEquals(1, Request.awaitAny(message, own));
        assertEquals("done", own.get());
        world.barrier();
        world.send(new int[1], 1 - world.rank(), 0);
        Status status = message.await();
        assertEquals(
                status,
                world.requestOf(CompletableFuture.completedFuture(status)).await());
    }

    @MpiTest(ranks = 1)
    void aFuturesFailureAndCancellationAreItsRequests(Comm world) {
        assertFails(
                ErrorClass.OTHER,
                "no luck",
                world.requestOf(CompletableFuture.failedFuture(new IOException("no luck")))::await);
        CompletableFuture<String> work = new CompletableFuture<>();
        Pending<String> own = world.requestOf(work);
        own.cancel();
        assertTrue(work.isCancelled() && own.await().cancelled());
    }

    /** Where the host has just one such part, that holds all ranks. */
    @MpiTest(ranks = 3)
    void ranksSplitByTheirHardware(Comm world) throws IOException {
        Path system = Path.of("/sys/devices/system");
        Map<Hardware, Path> processorsOfFirst = Map.of(
                Hardware.NUMA_NODE,
                system.resolve("node/node0/cpulist"),
                Hardware.CACHE,
                system.resolve("cpu/cpu0/cache/index3/shared_cpu_list"));
        for (Hardware part : Hardware.values()) {
            try (Comm near = world.splitBy(part, -world.rank())) {
                Path list = processorsOfFirst.get(part);
                if (Files.exists(list)
                        && Files.readString(list).equals(Files.readString(system.resolve("cpu/online")))) {
                    assertEquals(
                            List.of(world.size(), world.size() - 1 - world.rank()), List.of(near.size(), near.rank()));
                }
            }
        }
    }

    @Test
    void theVersionComesFromTheBuild() {
        assertTrue(Mpi.libraryVersion().matches("jmpi \\d+\\.\\d+\\.\\d+.*"), Mpi.libraryVersion());
    }
}
