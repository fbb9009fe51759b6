package io.jmpi.tests.progress;

import io.jmpi.Comm;
import io.jmpi.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** One scenario in which a rank starts an operation and then makes no call. The ranks keep in step through files. */
final class Absence {
    static final int AWAY = 1;

    /** Time for what a peer has begun to arrive. */
    private static final long ARRIVAL_MILLIS = 100;

    private static final long STALL_MILLIS = 1000;

    enum Order {
        AWAY_FIRST,
        PEERS_FIRST
    }

    private final Comm world;
    private final Path folder;
    private final Order order;
    private final boolean stalls;

    Absence(Comm world, Path folder, Order order, boolean stalls) throws IOException {
        this.world = world;
        this.folder = Files.createDirectories(folder);
        this.order = order;
        this.stalls = stalls;
    }

    /** Rank {@link #AWAY} calls {@code start}, and each of the peers {@code finish}, which blocks. */
    void run(Supplier<Request> start, List<Integer> peers, Runnable finish) throws IOException, InterruptedException {
        world.barrier();
        if (world.rank() == AWAY) {
            goAway(start, peers);
        } else if (peers.contains(world.rank())) {
            if (order == Order.AWAY_FIRST) {
                awaitFiles("started", List.of(AWAY));
            }
            Files.createFile(file("started", world.rank()));
            finish.run();
            Files.createFile(file("finished", world.rank()));
        }
        // No other traffic may wake the rank that is away.
        awaitFiles("finished", List.of(AWAY));
    }

    private void goAway(Supplier<Request> start, List<Integer> peers) throws IOException, InterruptedException {
        if (order == Order.PEERS_FIRST) {
            awaitFiles("started", peers);
            Thread.sleep(ARRIVAL_MILLIS);
        }
        Request request = start.get();
        Files.createFile(file("started", AWAY));
        if (stalls) {
            awaitFiles("started", peers);
            Thread.sleep(STALL_MILLIS);
            if (peers.stream().anyMatch(peer -> Files.exists(file("finished", peer)))) {
                throw new AssertionError(folder.getFileName() + " did not stall");
            }
        } else {
            awaitFiles("finished", peers);
        }
        request.await();
        Files.createFile(file("finished", AWAY));
        IO.println(folder.getFileName() + (stalls ? " stalled" : " progressed"));
    }

    private void awaitFiles(String event, List<Integer> ranks) throws InterruptedException {
        for (int rank : ranks) {
            while (!Files.exists(file(event, rank))) {
                Thread.sleep(5);
            }
        }
    }

    private Path file(String event, int rank) {
        return folder.resolve(event + "-" + rank);
    }
}
