package io.jmpi.tests.hang;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import io.jmpi.Request;
import io.jmpi.Window;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Programs in which rank 0 waits, and all others finish. */
final class FinishedPartners {
    /** Longer than it takes to find that a wait is hopeless. */
    private static final Duration LATE = Duration.ofSeconds(3);

    private FinishedPartners() {}

    static void main(String[] args) {
        Mpi.run(world -> run(world, args[0]));
    }

    static void run(Comm world, String program) throws Exception {
        if (program.equals("lock")) {
            lock(world);
        } else if (world.rank() == 1) {
            world.send(new int[3], 0, 5);
        } else if (world.rank() == 0) {
            await(world, program);
        }
    }

    private static void lock(Comm world) {
        Window window = Window.allocate(world, 1, Datatype.LONG);
        if (world.rank() == 1) {
            window.lock(0);
        }
        world.barrier();
        if (world.rank() == 0) {
            window.lock(0);
        }
    }

    private static void await(Comm world, String program) throws Exception {
        Buf<int[]> one = Buf.of(new int[1]);
        switch (program) {
            case "recv" -> world.recv(one, 1, 7);
            case "any source" -> world.recv(one, Comm.ANY_SOURCE, 7);
            case "probe" -> world.probe(Comm.ANY_SOURCE, 7);
            case "self" -> world.recv(one, 0, 7);
            case "await" -> world.irecv(one, 1, 7).await();
            case "await a send" -> world.nonblocking().ssend(one, 1, 7).await();
            case "await any" ->
                Request.awaitAny(world.irecv(one, 1, 7), world.irecv(Buf.of(new int[1]), Comm.ANY_SOURCE, 7));
            case "future" -> world.irecv(one, 1, 7).toFuture().get();
            case "idle pool" -> {
                try (var pool = Executors.newSingleThreadExecutor()) {
                    pool.submit(() -> {}).get();
                    world.recv(one, Comm.ANY_SOURCE, 7);
                }
            }
            case "daemon sends" -> {
                later(Thread.ofPlatform().daemon().factory(), () -> world.send(new int[1], 0, 7));
                world.recv(one, Comm.ANY_SOURCE, 7);
            }
            case "file goes" -> {
                Path folder = Files.createTempDirectory("jmpitest");
                try (WatchService watcher = folder.getFileSystem().newWatchService()) {
                    folder.register(watcher, StandardWatchEventKinds.ENTRY_DELETE);
                    Path file = Files.createFile(folder.resolve("file"));
                    new ProcessBuilder("sh", "-c", "(sleep 4; rm \"$0\") &", file.toString())
                            .start()
                            .waitFor();
                    var received = world.irecv(one, Comm.ANY_SOURCE, 7).toFuture();
                    watcher.take();
                    world.send(new int[1], 0, 7);
                    received.get();
                }
                Files.delete(folder);
            }
            case "timer cancels" -> {
                Request receive = world.irecv(one, 1, 7);
                CompletableFuture.delayedExecutor(LATE.toSeconds(), TimeUnit.SECONDS)
                        .execute(receive::cancel);
                receive.await();
            }
            case "virtual cancels" -> {
                Request receive = world.irecv(one, 1, 7);
                later(Thread.ofVirtual().factory(), receive::cancel);
                receive.await();
            }
            default -> {
                Request receive = world.irecv(one, 1, 7);
                for (int i = 0; i < 400 && !receive.test() && !receive.await(Duration.ofMillis(10)); i++) {
                    Thread.sleep(10);
                }
                receive.cancel();
                receive.await();
            }
        }
    }

    static void later(ThreadFactory threads, Runnable action) {
        later(threads, LATE, action);
    }

    static void later(ThreadFactory threads, Duration delay, Runnable action) {
        threads.newThread(() -> {
                    try {
                        Thread.sleep(delay);
                    } catch (InterruptedException e) {
                        return;
                    }
                    action.run();
                })
                .start();
    }
}
