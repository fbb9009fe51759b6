package io.jmpi.tests.p2p;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Seeded random traffic among any number of ranks, which checks the order and every byte of each message while the
 * collector runs constantly. It needs only jmpi on the class path.
 *
 * <p>Arguments: the seed, the messages that each rank sends, and the largest size in bytes. Each rank prints its
 * counters, and rank 0 the totals.
 */
public final class RandomTraffic {
    /** Pairs of a sending and a receiving thread. The first has a communicator of its own, and the rest share one. */
    private static final int LANES = 3;

    private RandomTraffic() {}

    public static void main(String[] args) {
        if (args.length != 3) {
            throw new IllegalArgumentException("usage: RandomTraffic SEED MESSAGES_PER_RANK LARGEST_BYTES");
        }
        Mpi.run(world -> {
            long[] totals = run(world, Long.parseLong(args[0]), Integer.parseInt(args[1]), Integer.parseInt(args[2]));
            IO.println("rank " + world.rank() + " " + new TreeMap<>(world.counters()));
            if (world.rank() == 0) {
                IO.println("seed " + args[0] + ": checked " + totals[0] + " messages, " + totals[1] + " bytes");
            }
        });
    }

    /** Returns the messages and the bytes that all ranks checked. */
    static long[] run(Comm world, long seed, int messages, int largest) throws InterruptedException {
        long[] totals = new long[2];
        List<Runnable> tasks = new ArrayList<>();
        try (Comm own = world.dup()) {
            SplittableRandom random = new SplittableRandom(seed + world.rank());
            for (int lane = 0; lane < LANES; lane++) {
                Comm comm = lane == 0 ? own : world;
                TrafficPlan plan = new TrafficPlan(seed, lane, comm, (messages + LANES - 1 - lane) / LANES, largest);
                TrafficSender sender = new TrafficSender(comm, random.split());
                tasks.add(() -> sender.send(plan.outgoing));
                tasks.add(new TrafficReceiver(comm, random.split(), lane == 0, plan.incoming)::receiveAll);
                totals[0] += plan.incoming.size();
                totals[1] += plan.incoming.stream()
                        .mapToLong(TrafficPlan.Item::bytes)
                        .sum();
            }
            runUnderCollection(tasks, seed);
        }
        world.allreduce(Buf.of(totals), Op.SUM);
        return totals;
    }

    /** Collects until all tasks are done, and throws as soon as one fails. */
    private static void runUnderCollection(List<Runnable> tasks, long seed) throws InterruptedException {
        CountDownLatch running = new CountDownLatch(tasks.size());
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        for (Runnable task : tasks) {
            Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler((_, e) -> failure.complete(e))
                    .start(() -> {
                        task.run();
                        running.countDown();
                    });
        }
        long pauseNanos = 0;
        // A full collection moves every array that is not pinned. The gaps leave the traffic most of the time.
        while (!running.await(Math.max(10_000_000, 4 * pauseNanos), TimeUnit.NANOSECONDS)) {
            if (failure.isDone()) {
                throw new AssertionError("random traffic failed with seed " + seed, failure.join());
            }
            long start = System.nanoTime();
            System.gc();
            pauseNanos = System.nanoTime() - start;
        }
    }
}
