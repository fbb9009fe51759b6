package io.jmpi.core.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import io.jmpi.fabric.MemoryNetwork;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/**
 * Thousands of ranks in one JVM, with the real start-up, protocol, collectives and shutdown. Four share each host's real mailboxes, and
 * the hosts a {@link MemoryNetwork}. A rank is a virtual thread that polls, and has no helper.
 */
public final class LargeJob {
    private static final int RANKS_PER_HOST = 4;

    /** Longer than the credit that a rank of a large job starts with. */
    private static final int HALO_LONGS = 4096;

    private static final int STEPS = 3;

    /** PMI-1 carries this much of a value in one request. */
    private static final int BYTES_PER_REQUEST = 400;

    private final int ranks;
    private final Session[] sessions;
    private final MemoryNetwork network;
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();

    /** A rank that polls holds it. Virtual threads that only yield can keep others from running for good. */
    private final Semaphore turn = new Semaphore(1, true);

    /**
     * Memory is the average for a rank, in bytes of heap and of packets.
     *
     * @param requests to the launcher by all ranks, up to the end of the halo exchanges
     * @param closingRequests those of the shutdown
     * @param afterAlltoall where every rank sends to every other, or 0 if there was none
     */
    public record Figures(
            int ranks, long requests, long closingRequests, long atStart, long afterHalo, long afterAlltoall) {
        public long bytesPerPeer() {
            return (afterAlltoall - afterHalo) / ranks;
        }
    }

    private LargeJob(int ranks) {
        this.ranks = ranks;
        sessions = new Session[ranks];
        network = new MemoryNetwork(ranks, () -> 0); // so that a long wait for a turn is no time-out
    }

    public static Figures run(int ranks, boolean alltoall, Path folder) throws IOException {
        LargeJob job = new LargeJob(ranks);
        Figures figures = job.run(alltoall, folder);
        Reference<LargeJob> remains = new PhantomReference<>(job, null);
        job = null;
        // The last rank's thread can outlive the run for a moment. What it holds would count in the next job's
        // baseline.
        for (int collections = 0; !remains.refersTo(null); collections++) {
            assertTrue(collections < 1000, "a closed job is still reachable");
            System.gc();
            LockSupport.parkNanos(1_000_000);
        }
        return figures;
    }

    private Figures run(boolean alltoall, Path folder) throws IOException {
        long before = memory();
        start(folder);
        long atStart = memory() - before;
        inTurns(rank -> exchangeHalos(sessions[rank]));
        long afterHalo = memory() - before;
        long requestsSoFar = requests.get();
        long afterAlltoall = 0;
        if (alltoall) {
            inTurns(rank -> alltoall(sessions[rank]));
            afterAlltoall = memory() - before;
        }
        requests.set(0);
        inTurns(rank -> sessions[rank].close());
        return new Figures(
                ranks, requestsSoFar, requests.get(), atStart / ranks, afterHalo / ranks, afterAlltoall / ranks);
    }

    private void start(Path folder) throws IOException {
        List<Settings> byHost = new ArrayList<>();
        for (int host = 0; host < ranks / RANKS_PER_HOST; host++) {
            Map<String, String> given = Map.of(
                    "jmpi.shm.directory",
                            Files.createDirectories(folder.resolve("host" + host))
                                    .toString(),
                    "jmpi.shm.lanes", "0",
                    "jmpi.shm.single-copy", "off",
                    "jmpi.collective.alltoall", "pairwise");
            byHost.add(new Settings(given, Map.of()));
        }

        List<Bootstrap> launcher = Bootstraps.forThreads(ranks);
        onAllRanks(rank -> {
            Bootstrap bootstrap = new Counted(launcher.get(rank));
            Settings settings = byHost.get(rank / RANKS_PER_HOST);
            try {
                Wiring wiring = ProcessWiring.connect(bootstrap, settings, network::open);
                assertEquals(byHost.size(), wiring.hosts().count());
                assertTrue(wiring.hosts().rdma());
                assertEquals(rank / RANKS_PER_HOST, wiring.hosts().hostOf(rank));
                sessions[rank] = new Session(bootstrap, settings, wiring, new Polling(wiring.host()), null);
                sessions[rank].begin();
            } catch (RuntimeException | Error e) {
                bootstrap.abort(1);
                throw e;
            }
        });
    }

    /** On a torus of 16 columns. Each rank sends to all four neighbours before it receives, which takes credit. */
    private void exchangeHalos(Session session) {
        Comm world = session.world();
        int[] neighbours = Arrays.stream(new int[] {-16, -1, 1, 16})
                .map(step -> Math.floorMod(world.rank() + step, ranks))
                .toArray();
        long[] halo = new long[HALO_LONGS];
        for (int step = 0; step < STEPS; step++) {
            Arrays.fill(halo, world.rank() + step);
            for (int neighbour : neighbours) {
                finish(world.isend(Buf.of(halo), neighbour, 0));
            }
            for (int neighbour : neighbours) {
                finish(world.irecv(Buf.of(halo), neighbour, 0));
                assertEquals(
                        (long) HALO_LONGS * (neighbour + step),
                        Arrays.stream(halo).sum());
            }
            long[] sum = {world.rank()};
            finish(world.nonblocking().allreduce(Buf.of(sum), Op.SUM));
            assertEquals((long) ranks * (ranks - 1) / 2, sum[0]);
            session.floors().watch.run();
        }
    }

    private void alltoall(Session session) {
        Comm world = session.world();
        int[] sent = new int[ranks];
        int[] received = new int[ranks];
        Arrays.setAll(sent, peer -> world.rank() * ranks + peer);
        finish(world.nonblocking().alltoall(Buf.of(sent), Buf.of(received)));
        for (int peer = 0; peer < ranks; peer++) {
            assertEquals(peer * ranks + world.rank(), received[peer]);
        }
        session.floors().watch.run();
    }

    private void finish(Request request) {
        while (!request.test()) {
            assertEquals(0, failures.get(), "other ranks have failed");
            passTurn();
        }
    }

    private void passTurn() {
        turn.release();
        turn.acquireUninterruptibly();
    }

    private void inTurns(IntConsumer work) {
        onAllRanks(rank -> {
            turn.acquireUninterruptibly();
            try {
                work.accept(rank);
            } finally {
                turn.release();
            }
        });
    }

    private void onAllRanks(IntConsumer work) {
        AtomicReference<Throwable> first = new AtomicReference<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int rank = 0; rank < ranks; rank++) {
                int own = rank;
                threads.execute(() -> {
                    try {
                        work.accept(own);
                    } catch (RuntimeException | Error e) {
                        first.compareAndSet(null, e);
                        failures.incrementAndGet();
                    }
                });
            }
        }
        if (first.get() != null) {
            throw new AssertionError("a rank of " + ranks + " has failed", first.get());
        }
    }

    private long memory() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() + network.bytesAllocated();
    }

    private final class Polling extends Scheduler {
        Polling(Host host) {
            super(host);
        }

        @Override
        public void start(Thread helper) {}

        @Override
        public void park(Object blocker, long nanos) {
            passTurn();
        }

        @Override
        public void yieldCore() {
            passTurn();
        }
    }

    private final class Counted implements Bootstrap {
        private final Bootstrap launcher;

        Counted(Bootstrap launcher) {
            this.launcher = launcher;
        }

        @Override
        public int rank() {
            return launcher.rank();
        }

        @Override
        public int size() {
            return ranks;
        }

        @Override
        public void put(String name, byte[] value) {
            count(value);
            launcher.put(name, value);
        }

        @Override
        public void fence() {
            requests.incrementAndGet();
            launcher.fence();
        }

        @Override
        public byte[] get(int rank, String name) {
            byte[] value = launcher.get(rank, name);
            count(value);
            return value;
        }

        private void count(byte[] value) {
            requests.addAndGet(1 + value.length / BYTES_PER_REQUEST);
        }

        @Override
        public void finish() {
            requests.incrementAndGet();
        }

        @Override
        public void abort(int exitCode) {
            launcher.abort(exitCode);
        }
    }

    /** Prints the figures of each job, and checks them. The arguments are a folder, and then numbers of ranks. */
    public static void main(String[] args) throws IOException {
        run(32, true, Path.of(args[0])); // loads the classes
        Figures first = null;
        for (String ranks : Arrays.asList(args).subList(1, args.length)) {
            int size = Integer.parseInt(ranks);
            Figures figures = run(size, true, Path.of(args[0]));
            System.out.println(figures);
            first = first == null ? figures : first;
            LargeJobTest.assertScales(first, figures);
        }
    }
}
