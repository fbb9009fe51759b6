package io.jmpi.tests.files;

import static io.jmpi.tests.files.Fixtures.bytesOf;
import static io.jmpi.tests.files.Fixtures.everyNth;
import static io.jmpi.tests.files.Fixtures.intsOf;
import static io.jmpi.tests.files.Fixtures.openForBoth;
import static io.jmpi.tests.files.Fixtures.prepare;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.FileView;
import io.jmpi.ParallelFile;
import io.jmpi.Request;
import io.jmpi.Status;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Positions, pointers, byte orders, and what threads do to each other. */
final class AccessChecks {
    void pointersFollowTheView(Comm world, Path path) throws IOException {
        int rank = world.rank();
        try (ParallelFile file = openForBoth(world, path)) {
            file.setView(everyNth(rank, 6));
            file.write(Buf.of(new int[] {rank}));
            Request second = file.nonblocking().write(Buf.of(new int[] {6 + rank}));
            Request third = file.nonblocking().writeAll(Buf.of(new int[] {12 + rank}));
            assertEquals(3, file.position());
            file.writeAll(Buf.of(new int[] {18 + rank}));
            Request.awaitAll(second, third, file.nonblocking().writeAt(Buf.of(new int[] {24 + rank}), 4));
            file.sync();
            assertEquals(4, file.position());
            assertEquals(5, file.endPosition());
            assertEquals(4L * (42 + rank), file.byteOffset(7));
            int[] back = new int[3];
            file.seek(1);
            assertEquals(3, file.nonblocking().read(Buf.of(back)).await().count());
            assertArrayEquals(new int[] {6 + rank, 12 + rank, 18 + rank}, back);
        }
        assertArrayEquals(IntStream.range(0, 30).toArray(), intsOf(path));
    }

    void shortReadsCountWhatExists(Comm world, Path path) throws IOException {
        int rank = world.rank();
        // Fifteen ints and half of another, which belongs to rank 3.
        prepare(world, path, Arrays.copyOf(bytesOf(IntStream.range(0, 16).toArray()), 62));
        try (ParallelFile file = ParallelFile.open(world, path, Set.of(), Map.of("cb_buffer_size", "10"))) {
            file.setView(everyNth(rank, 6));
            for (boolean collective : new boolean[] {false, true}) {
                int[] data = {-1, -1, -1, -1, -1};
                Status status = collective ? file.readAtAll(Buf.of(data), 0) : file.readAt(Buf.of(data), 0);
                int count = rank < 3 ? 3 : 2;
                assertEquals(count, status.count());
                assertEquals(4 * count + (rank == 3 ? 2 : 0), status.bytes());
                assertEquals(6 * (count - 1) + rank, data[count - 1]);
                assertEquals(-1, data[3]);
            }
            assertEquals(0, file.readAt(Buf.of(new int[2]), 100).count());
            assertEquals(0, file.readAtAll(Buf.of(new int[2]), 100).count());
        }
    }

    void reachesPastFourGibibytes(Comm world, Path path) throws IOException {
        long far = 5L << 30;
        int rank = world.rank();
        try (ParallelFile file = ParallelFile.open(world, path, CREATE, READ, WRITE, DELETE_ON_CLOSE)) {
            file.writeAt(Buf.of(new long[] {100 + rank}), (3L << 30) + 8L * rank);
            file.setView(FileView.of(8L * rank, Datatype.LONG, Datatype.LONG.resized(0, far)));
            file.writeAll(Buf.of(new long[] {rank, 200 + rank}));
            assertEquals(far + 48, file.size());
            assertEquals(far + 8L * rank, file.byteOffset(1));
            long[] back = new long[2];
            file.readAtAll(Buf.of(back), 0);
            assertArrayEquals(new long[] {rank, 200 + rank}, back);
            assertEquals(100 + rank, longAt(path, (3L << 30) + 8L * rank));
            assertEquals(200 + rank, longAt(path, far + 8L * rank));
        }
    }

    private static long longAt(Path path, long offset) throws IOException {
        try (RandomAccessFile plain = new RandomAccessFile(path.toFile(), "r")) {
            byte[] bytes = new byte[8];
            plain.seek(offset);
            plain.readFully(bytes);
            return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getLong();
        }
    }

    record Sample(short kind, double value, int cell) {}

    void bigEndianIsWhatJavaWrites(Comm world, Path path) throws IOException {
        Sample[] all = new Sample[18];
        ByteBuffer expected = ByteBuffer.allocate(14 * all.length);
        for (int i = 0; i < all.length; i++) {
            all[i] = new Sample((short) (300 + i), Math.PI * i, 0x01020304 * i);
            expected.putShort(all[i].kind()).putDouble(all[i].value()).putInt(all[i].cell());
        }
        Sample[] mine = Arrays.copyOfRange(all, 3 * world.rank(), 3 * world.rank() + 3);
        // Stripes of 13 bytes cut values in two.
        for (String merging : List.of("true", "false")) {
            Map<String, String> hints =
                    Map.of("cb_buffer_size", "13", "cb_nodes", "4", "collective_buffering", merging);
            try (ParallelFile file =
                    ParallelFile.open(world, path, Set.of(CREATE, READ, WRITE, TRUNCATE_EXISTING), hints)) {
                file.setView(FileView.of(Datatype.BYTE).withOrder(ByteOrder.BIG_ENDIAN));
                file.writeAtAll(Buf.of(mine), 42L * world.rank());
                assertArrayEquals(expected.array(), Files.readAllBytes(path));
                Sample[] back = new Sample[all.length];
                assertEquals(all.length, file.readAll(Buf.of(back)).count());
                assertArrayEquals(all, back);
            }
        }
    }

    void anInterruptLeavesTheFileOpen(Comm world, Path path) throws Exception {
        int[] data = new int[100_000];
        Arrays.fill(data, world.rank());
        try (ParallelFile file = openForBoth(world, path)) {
            file.setView(FileView.of(Datatype.INT));
            long position = (long) data.length * world.rank();
            Thread writer = Thread.ofPlatform().start(() -> {
                for (int i = 0; i < 5; i++) {
                    file.writeAt(Buf.of(data), position);
                }
            });
            do {
                writer.interrupt();
            } while (!writer.join(Duration.ofMillis(1)));
            Thread.currentThread().interrupt();
            int[] back = new int[data.length];
            file.sync();
            file.readAtAll(Buf.of(back), position);
            file.sharedPosition();
            assertTrue(Thread.interrupted());
            assertArrayEquals(data, back);
        }
    }

    void atomicWritesAreSeenWhole(Comm world, Path path) throws IOException {
        prepare(world, path, new byte[8 * 200]);
        try (ParallelFile file = openForBoth(world, path)) {
            file.setView(everyNth(0, 2));
            assertFalse(file.isAtomic());
            file.setAtomic(true);
            assertTrue(file.isAtomic());
            int[] data = new int[200];
            for (int round = 0; round < 8; round++) {
                Arrays.fill(data, 10 * round + world.rank());
                Status written = round == 4 ? file.writeAtAll(Buf.of(data), 0) : file.writeAt(Buf.of(data), 0);
                assertEquals(200, written.count());
                file.readAt(Buf.of(data), 0);
                assertEquals(1, IntStream.of(data).distinct().count());
            }
        }
    }

    void aWaitingCollectiveHoldsUpNothing(Comm world, Path path) throws Exception {
        try (ParallelFile file = openForBoth(world, path)) {
            file.setView(FileView.of(Datatype.INT));
            Buf<int[]> mine = Buf.of(new int[] {world.rank()});
            if (world.rank() == 0) {
                Request all = file.nonblocking().writeAtAll(mine, 0);
                file.nonblocking().writeAt(Buf.of(new int[] {6}), 6).await();
                assertFalse(all.test());
                world.barrier();
                world.barrier(); // the peers finish with no call on the request
                assertEquals(1, all.toFuture().get().count());
            } else {
                world.barrier();
                file.nonblocking().writeAtAll(mine, world.rank()).await();
                world.barrier();
            }
        }
        assertArrayEquals(IntStream.range(0, 7).toArray(), intsOf(path));
    }
}
