package io.jmpi.tests.support;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.RankBody;
import io.jmpi.Rendezvous;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** Threads that stand for the tasks of another engine, or for processes that have no launcher. */
public final class Tasks {
    public static final Map<String, String> ON_LOOPBACK = Map.of("jmpi.fabric.interface", "127.0.0.0/8");

    private static final int DEADLINE_SECONDS = 50;

    private Tasks() {}

    public static <T> Future<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().name("task").start(task);
        return task;
    }

    public static <T> T await(Future<T> task) throws ExecutionException, InterruptedException, TimeoutException {
        return task.get(DEADLINE_SECONDS, TimeUnit.SECONDS);
    }

    public static MpiException assertFails(Future<?> task, String phrase) {
        Throwable cause =
                assertThrows(ExecutionException.class, () -> await(task)).getCause();
        assertTrue(String.valueOf(cause.getMessage()).contains(phrase), cause::toString);
        return assertInstanceOf(MpiException.class, cause);
    }

    /** For one call of each task. The strings come in the order of the calls. */
    public static Rendezvous rendezvous(int tasks) {
        List<String> all = new CopyOnWriteArrayList<>();
        CountDownLatch arrived = new CountDownLatch(tasks);
        return mine -> {
            all.add(mine);
            arrived.countDown();
            assertTrue(arrived.await(DEADLINE_SECONDS, TimeUnit.SECONDS) && all.size() == tasks);
            return all.toArray(String[]::new);
        };
    }

    /** Runs a job whose ranks are joined sessions in this JVM. Unlike ranks that are threads, they use the JNI library. */
    public static void runJoined(int ranks, RankBody body)
            throws ExecutionException, InterruptedException, TimeoutException {
        Rendezvous rendezvous = rendezvous(ranks);
        List<Future<Object>> tasks = IntStream.range(0, ranks)
                .mapToObj(rank -> start(() -> {
                    try (MpiSession session = Mpi.join(rank, rendezvous, ON_LOOPBACK)) {
                        body.run(session.world());
                    }
                    return null;
                }))
                .toList();
        for (Future<Object> task : tasks) {
            await(task);
        }
    }

    /** One that was free on loopback a moment ago. It lies below Linux's ephemeral ports, which any new socket could take. */
    public static int freePort() {
        for (int tries = 1; ; tries++) {
            int port = ThreadLocalRandom.current().nextInt(10_000, 32_768);
            try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return port;
            } catch (IOException e) {
                if (tries == 100) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }
}
