package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.tests.support.JoinedRanks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** Programs that print how much memory the provider locks. */
public final class LockedMemory {
    private LockedMemory() {}

    /** The kernel counts what a device has pinned apart from what {@code mlock} has locked. */
    private static long kibibytes() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("VmPin:") || line.startsWith("VmLck:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each rank sends every other a short array, and then a long one. Rank 0 prints the process's memory for each. */
    private static void exchange(Comm world, int ranksInProcess) {
        for (int count : new int[] {4_000, 40_000}) {
            long[] data = new long[count * world.size()];
            long[] received = new long[data.length];
            Arrays.fill(data, world.rank());
            world.alltoall(Buf.of(data), Buf.of(received));
            for (int peer = 0; peer < world.size(); peer++) {
                assertEquals(peer, received[(peer + 1) * count - 1]);
            }
            world.barrier();
            if (world.rank() == 0) {
                IO.println(world.size() + " ranks, " + count * Long.BYTES + " bytes: " + kibibytes() / ranksInProcess
                        + " KiB a rank");
            }
            world.barrier();
        }
    }

    /** For ranks that are processes. */
    public static final class OfOneRank {
        private OfOneRank() {}

        static void main() {
            Mpi.run(world -> exchange(world, 1));
        }
    }

    /** Jobs of 2, 4 and 8 ranks in this JVM, and then {@link OfManyPeers}. A closed job must leave nothing locked. */
    public static final class OfJobs {
        private OfJobs() {}

        static void main() throws InterruptedException {
            for (int ranks = 2; ranks <= 8; ranks *= 2) {
                JoinedRanks.run(ranks, world -> exchange(world, world.size()));
                assertEquals(0, kibibytes());
            }
            OfManyPeers.main();
        }
    }

    /** How much more is locked once one endpoint has a connection to each of many, which share this JVM to save time. */
    public static final class OfManyPeers {
        private static final int RANKS = 18;
        private static final int BYTES = 1000;

        private OfManyPeers() {}

        static void main() {
            try (Endpoints job = new Endpoints(RANKS)) {
                // Each sends first, since rxm makes its buffers when it first needs them.
                for (int rank = 0; rank < RANKS; rank++) {
                    deliver(job, rank, rank ^ 1);
                }
                long before = kibibytes();
                for (int peer = 2; peer < RANKS; peer++) {
                    deliver(job, 0, peer);
                }
                IO.println(before + " KiB, and " + (kibibytes() - before) + " KiB for " + (RANKS - 2) + " more peers");
            }
        }

        private static void deliver(Endpoints job, int from, int to) {
            job.rank(to).received.clear();
            job.runUntil("send", () -> job.rank(from).trySend(to, 0, BYTES));
            // The emulator may take longer over a connection than runUntil allows. The transport has its own limit.
            while (job.rank(to).received.isEmpty()) {
                job.runFor(Duration.ofMillis(20));
                assertNull(job.loss());
            }
        }
    }
}
