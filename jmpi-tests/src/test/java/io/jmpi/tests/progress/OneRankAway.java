package io.jmpi.tests.progress;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.Comm.ANY_TAG;
import static io.jmpi.tests.progress.Absence.AWAY;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.tests.progress.Absence.Order;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Receives, sends and allreduces that must complete while rank 1 makes no call. It prints a line after each. The
 * arguments are a new folder that all ranks see, the bytes of a message, and "progress" or "stall". It needs only jmpi.
 */
public final class OneRankAway {
    /** How many lines end in "progressed". */
    public static final int SCENARIOS = 15;

    private static final int PEER = 0;
    private static final int TAG = 7;

    private final Comm world;
    private final Path folder;
    private final int bytes;
    private final boolean stalls;
    private final byte[] pattern;

    private OneRankAway(Comm world, Path folder, int bytes, boolean stalls) {
        this.world = world;
        this.folder = folder;
        this.bytes = bytes;
        this.stalls = stalls;
        pattern = new byte[world.rank() <= AWAY ? bytes : 0];
        new SplittableRandom(1).nextBytes(pattern);
    }

    static void main(String[] args) {
        Mpi.run(world -> run(world, Path.of(args[0]), Integer.parseInt(args[1]), args[2].equals("stall")));
    }

    public static void run(Comm world, Path folder, int bytes, boolean stalls)
            throws IOException, InterruptedException {
        OneRankAway scenarios = new OneRankAway(world, folder, bytes, stalls);
        if (stalls) {
            scenarios.stall();
        } else {
            scenarios.progress();
        }
    }

    private void stall() throws IOException, InterruptedException {
        byte[] array = new byte[pattern.length];
        receive("receive", Order.AWAY_FIRST, MemorySegment.ofArray(array), Buf.of(array), PEER, TAG);
        allreduces("allreduce", Order.AWAY_FIRST, bytes / 64);
    }

    private void progress() throws IOException, InterruptedException {
        byte[] array = new byte[pattern.length];
        MemorySegment heap = MemorySegment.ofArray(array);
        Buf<?> buffer = Buf.of(array);
        for (Order order : Order.values()) {
            receive("receive", order, heap, buffer, PEER, TAG);
            receive("wildcard-receive", order, heap, buffer, ANY_SOURCE, ANY_TAG);
            send("send", order, heap, buffer);
            allreduces("allreduce", order, bytes / 64);
        }
        allreduces("short-allreduce", Order.AWAY_FIRST, 3);

        // The announcement has been taken from the transport, so nothing more arrives to wake a helper.
        Supplier<Request> probeFirst = () -> {
            world.probe(PEER, TAG);
            return world.irecv(buffer, PEER, TAG);
        };
        move("probed-receive", Order.PEERS_FIRST, heap, PEER, probeFirst, () -> world.send(buffer, AWAY, TAG));

        // A fabric may read native memory directly where it has to copy an array.
        try (Arena arena = world.newArena()) {
            MemorySegment memory = arena.allocate(pattern.length);
            receive("native-receive", Order.AWAY_FIRST, memory, Buf.of(memory, Datatype.BYTE), PEER, TAG);
            send("native-send", Order.AWAY_FIRST, memory, Buf.of(memory, Datatype.BYTE));
        }
    }

    private void receive(String name, Order order, MemorySegment memory, Buf<?> buffer, int source, int tag)
            throws IOException, InterruptedException {
        move(name, order, memory, PEER, () -> world.irecv(buffer, source, tag), () -> world.send(buffer, AWAY, TAG));
    }

    private void send(String name, Order order, MemorySegment memory, Buf<?> buffer)
            throws IOException, InterruptedException {
        move(name, order, memory, AWAY, () -> world.isend(buffer, PEER, TAG), () -> world.recv(buffer, AWAY, TAG));
    }

    private void move(
            String name, Order order, MemorySegment memory, int sender, Supplier<Request> start, Runnable finish)
            throws IOException, InterruptedException {
        MemorySegment expected = MemorySegment.ofArray(pattern);
        if (world.rank() == sender) {
            memory.copyFrom(expected);
        } else {
            memory.fill((byte) 0);
        }
        absence(name, order).run(start, List.of(PEER), finish);
        if (expected.mismatch(memory) >= 0) {
            throw new AssertionError(name + " has a wrong byte at " + expected.mismatch(memory));
        }
    }

    private void allreduces(String name, Order order, int count) throws IOException, InterruptedException {
        long[] data = new long[count];
        long[] sums = new long[count];
        Arrays.setAll(data, i -> (i + 1L) << world.rank());
        allreduce(name, order, sums, () -> world.nonblocking().allreduce(Buf.of(data), Buf.of(sums), Op.SUM));
        try (PersistentRequest request = world.persistent().allreduce(Buf.of(data), Buf.of(sums), Op.SUM)) {
            allreduce("persistent-" + name, order, sums, () -> {
                request.start();
                return request;
            });
        }
    }

    private void allreduce(String name, Order order, long[] sums, Supplier<Request> start)
            throws IOException, InterruptedException {
        Arrays.fill(sums, 0);
        List<Integer> peers = IntStream.range(0, world.size())
                .filter(rank -> rank != AWAY)
                .boxed()
                .toList();
        absence(name, order).run(start, peers, () -> start.get().await());
        long factor = (1L << world.size()) - 1;
        for (int i = 0; i < sums.length; i++) {
            if (sums[i] != (i + 1) * factor) {
                throw new AssertionError(name + " has a wrong sum at " + i);
            }
        }
    }

    private Absence absence(String name, Order order) throws IOException {
        return new Absence(world, folder.resolve(name + "-" + order), order, stalls);
    }
}
