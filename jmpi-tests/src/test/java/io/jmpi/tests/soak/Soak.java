package io.jmpi.tests.soak;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Window;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Mixed traffic between two hosts of shared memory, for a number of seconds. At the end of each of {@link #PERIODS}
 * periods, rank 0 prints the rounds so far and the largest heap, resident memory and descriptor count of any rank.
 */
final class Soak {
    static final int PERIODS = 8;

    private Soak() {}

    /** Arguments: a folder with the subfolders 0 and 1, and the seconds. */
    static void main(String[] args) {
        System.setProperty("jmpi.shm.directory", args[0] + "/" + Integer.parseInt(System.getenv("PMI_RANK")) / 2);
        long periodNanos = Long.parseLong(args[1]) * 1_000_000_000L / PERIODS;
        Mpi.run(world -> {
            long start = System.nanoTime();
            int round = 0;
            for (int period = 1; period <= PERIODS; period++) {
                do {
                    round(world, round++);
                    Thread.sleep(20); // long enough for waiters and helpers to go to sleep
                } while (world.allreduce(System.nanoTime() - start < period * periodNanos, Op.LOR));
                long[] usage = usage();
                world.allreduce(Buf.of(usage), Op.MAX);
                if (world.rank() == 0) {
                    IO.println(round + " " + usage[0] + " " + usage[1] + " " + usage[2]);
                }
            }
        });
    }

    private static void round(Comm world, int round) {
        try (Comm comm = world.split(0, (world.rank() + round) % world.size())) {
            exchange(comm, round);
            long[] sums =
                    new SplittableRandom(round).longs(1 + round * 37L % 3000).toArray();
            long expected = sums[sums.length - 1] * comm.size();
            comm.nonblocking().allreduce(Buf.of(sums), Op.SUM).await();
            assertEquals(expected, sums[sums.length - 1]);
            assertEquals(List.of("round", round), comm.bcastObject(List.of("round", round), round % comm.size()));
            Request neverMatched = comm.irecv(Buf.of(new int[1]), Comm.ANY_SOURCE, Integer.MAX_VALUE - round);
            neverMatched.cancel();
            neverMatched.await();
            if (round % 8 == 0) {
                useNativeMemory(comm);
            }
        }
    }

    /** Sizes from one int to 1 MiB, each under a tag that was never used before. */
    private static void exchange(Comm comm, int round) {
        int length = 1 << (round % 19);
        int left = (comm.rank() + comm.size() - 1) % comm.size();
        int[] outgoing = new SplittableRandom(round + comm.rank()).ints(length).toArray();
        int[] incoming = new int[length];
        Request send = comm.isend(Buf.of(outgoing), (comm.rank() + 1) % comm.size(), round);
        comm.claim(Comm.ANY_SOURCE, round).recv(Buf.of(incoming));
        send.await();
        assertArrayEquals(new SplittableRandom(round + left).ints(length).toArray(), incoming);
    }

    private static void useNativeMemory(Comm comm) {
        try (Arena arena = comm.newArena();
                Window window = Window.allocate(comm, 1 << 13, Datatype.LONG)) {
            comm.bcast(Buf.of(arena.allocate(1 << 19), Datatype.BYTE), 0);
            window.lockShared(0);
            long ticket = window.fetchAndOpLong(1, Op.SUM, 0, 0);
            window.unlock(0);
            assertEquals(comm.size() - 1, comm.allreduce(ticket, Op.MAX));
            window.free();
        }
    }

    /** The heap is touched in full at the start, so what the resident size gains is native memory. */
    private static long[] usage() throws IOException {
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        long heap = runtime.totalMemory() - runtime.freeMemory();
        String resident = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .findFirst()
                .orElseThrow();
        return new long[] {
            heap >> 10, Long.parseLong(resident.replaceAll("\\D", "")), new File("/proc/self/fd").list().length
        };
    }
}
