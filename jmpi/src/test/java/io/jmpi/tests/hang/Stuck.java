package io.jmpi.tests.hang;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Window;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Programs that hang, or only seem to. Each prints the source line at which it is about to wait. */
final class Stuck {
    /** Longer than it takes to find a deadlock. */
    private static final Duration LATE = Duration.ofSeconds(10);

    private Stuck() {}

    static void main(String[] args) {
        Mpi.run(world -> {
            switch (args[0]) {
                case "cycle" -> cycle(world);
                case "barrier" -> skipBarrier(world);
                case "operator" -> reduceSlowly(world);
                case "locks" -> crossLocks(world);
                case "daemon" -> cycleBeside(world, Thread.ofPlatform().daemon(), Duration.ofDays(1), false);
                case "virtual" -> cycleBeside(world, Thread.ofVirtual(), LATE, true);
                case "passing" -> cycleBeside(world, Thread.ofPlatform(), LATE, false);
                case "compute" -> compute(world, Long.parseLong(args[1]));
                default -> mixed(world);
            }
        });
    }

    static void cycle(Comm world) {
        announceNextLine(world);
        world.recv(new int[1], 1 - world.rank(), 7);
    }

    /** Rank 1 has another thread, which ends after a time, and may break the cycle first. */
    private static void cycleBeside(Comm world, Thread.Builder threads, Duration time, boolean sends) {
        if (world.rank() == 1) {
            FinishedPartners.later(
                    threads.factory(), time, () -> world.send(new int[1], sends ? 0 : Comm.PROC_NULL, 7));
        }
        cycle(world);
        world.send(new int[1], world.rank() == 0 ? 1 : Comm.PROC_NULL, 7);
    }

    /** The operator runs on rank 0's helper thread, while both ranks sleep. */
    private static void reduceSlowly(Comm world) throws InterruptedException {
        Op<int[]> slow = Op.ofInts((left, right) -> {
            for (long start = System.nanoTime(); System.nanoTime() - start < LATE.toNanos(); ) {
                LockSupport.parkNanos(LATE.toNanos());
            }
            return left + right;
        });
        Thread.sleep(500L * world.rank());
        world.nonblocking().reduce(Buf.of(new int[1]), slow, 0).await();
        world.barrier();
    }

    private static void crossLocks(Comm world) {
        Window window = Window.allocate(world, 1, Datatype.LONG);
        window.lock(world.rank());
        world.barrier();
        window.lock(1 - world.rank());
    }

    private static void skipBarrier(Comm world) {
        if (world.rank() == 0) {
            announceNextLine(world);
            world.barrier();
        }
        announceNextLine(world);
        world.recv(new int[1], 0, 7);
    }

    @SuppressWarnings("ThreadPriorityCheck") // other tests need the core
    private static void compute(Comm world, long seconds) {
        if (world.rank() == 0) {
            for (long start = System.nanoTime(); System.nanoTime() - start < seconds * 1_000_000_000; ) {
                Thread.yield();
            }
        }
        world.barrier();
    }

    /** Each rank waits in another way. */
    static void mixed(Comm world) {
        switch (world.rank()) {
            case 0 -> {
                for (int i = 0; i < 25; i++) {
                    world.send(new int[3], 1, 5);
                }
                world.send(new byte[8 << 20], 1, 6);
            }
            case 1 -> {
                var _ = world.probe(2, 8);
            }
            case 2 -> {
                var _ = Request.awaitAny(world.irecv(Buf.of(new int[1]), 3, 1), world.irecv(Buf.of(new int[1]), 0, 2));
            }
            default -> {
                var _ = world.nonblocking().bcast(Buf.of(new int[4096]), 0).await();
            }
        }
    }

    private static void announceNextLine(Comm world) {
        int line = new Throwable().getStackTrace()[1].getLineNumber() + 1;
        IO.println("rank " + world.rank() + " Stuck.java:" + line);
    }
}
