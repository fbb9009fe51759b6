package io.jmpi.tests.files;

import static io.jmpi.tests.files.Fixtures.assertFails;
import static io.jmpi.tests.files.Fixtures.bytesOf;
import static io.jmpi.tests.files.Fixtures.everyNth;
import static io.jmpi.tests.files.Fixtures.intsOf;
import static io.jmpi.tests.files.Fixtures.openForBoth;
import static io.jmpi.tests.files.Fixtures.prepare;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.FileView;
import io.jmpi.Op;
import io.jmpi.ParallelFile;
import io.jmpi.Request;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Collective reads and writes, against what one plain program would write. */
final class MergeChecks {
    private static final int ROWS = 60;
    private static final int COLUMNS = 48;

    void sixRanksWriteAMatrixAndFourReadIt(Comm world, Path path) throws IOException {
        Map<String, String> hints = Map.of("cb_nodes", "2", "cb_buffer_size", "2000");
        try (ParallelFile file = ParallelFile.open(world, path, Set.of(CREATE_NEW, WRITE), hints)) {
            int[] block = viewBlock(file, world.rank(), 2, 3);
            assertEquals(block.length, file.writeAll(Buf.of(block)).count());
        }
        assertArrayEquals(bytesOf(IntStream.range(0, ROWS * COLUMNS).toArray()), Files.readAllBytes(path));
        try (Comm four = world.split(world.rank() < 4 ? 0 : Comm.UNDEFINED, 0)) {
            if (four != null) {
                try (ParallelFile file = ParallelFile.open(four, path)) {
                    int[] expected = viewBlock(file, four.rank(), 2, 2);
                    int[] block = new int[expected.length];
                    assertEquals(block.length, file.readAll(Buf.of(block)).count());
                    assertArrayEquals(expected, block);
                }
            }
        }
    }

    /** Returns the indices of the block's cells in the whole matrix. */
    private static int[] viewBlock(ParallelFile file, int rank, int down, int across) {
        int height = ROWS / down;
        int width = COLUMNS / across;
        int top = rank / across * height;
        int left = rank % across * width;
        Datatype<int[]> block = Datatype.INT.subarray(
                new long[] {ROWS, COLUMNS},
                new long[] {height, width},
                new long[] {top, left},
                Datatype.Order.ROW_MAJOR);
        file.setView(FileView.of(0, Datatype.INT, block));
        return IntStream.range(0, height * width)
                .map(i -> (top + i / width) * COLUMNS + left + i % width)
                .toArray();
    }

    void mergingSavesSystemCalls(Comm world, Path path) throws IOException {
        int[] data = IntStream.range(0, 2000).map(i -> 6 * i + world.rank()).toArray();
        try (ParallelFile file = ParallelFile.open(world, path, Set.of(CREATE, READ, WRITE), Map.of("cb_nodes", "1"))) {
            file.setView(everyNth(world.rank(), 6));
            file.writeAtAll(Buf.of(data), 0);
            assertEquals(1, calls(world, file, "writes"));
            assertArrayEquals(IntStream.range(0, 12_000).toArray(), intsOf(path));
            file.readAtAll(Buf.of(data), 0);
            assertEquals(1, calls(world, file, "reads"));
            file.writeAt(Buf.of(data), 0);
            assertEquals(1 + 12_000, calls(world, file, "writes"));
        }
    }

    /** One stretch of records is too long to be joined at once, and a stripe ends inside it. */
    void aLongStretchOfRecordsAmongShortOnes(Comm world, Path path) {
        record Cell(double value, int id) {}
        long[] lengths = {25_000, 1, 1, 1, 1, 1, 1, 1};
        long[] offsets = {0, 25_002, 25_004, 25_006, 25_008, 25_010, 25_012, 25_014};
        Cell[] cells = new Cell[world.rank() == 1 ? 25_007 : 0];
        Arrays.setAll(cells, i -> new Cell(i / 2.0, i));
        Datatype<Cell[]> cell = Datatype.of(Cell.class);
        Map<String, String> hints = Map.of("cb_buffer_size", "200000");
        try (ParallelFile file = ParallelFile.open(world, path, Set.of(CREATE, READ, WRITE), hints)) {
            file.setView(FileView.of(0, cell, cell.indexed(lengths, offsets).resized(0, 400_000)));
            file.writeAtAll(Buf.of(cells), 0);
            Cell[] alone = new Cell[cells.length];
            file.readAt(Buf.of(alone), 0);
            assertArrayEquals(cells, alone);
            Cell[] together = new Cell[cells.length];
            file.readAtAll(Buf.of(together), 0);
            assertArrayEquals(cells, together);
        }
    }

    private static long calls(Comm world, ParallelFile file, String kind) {
        return world.allreduce(file.counters().getOrDefault(kind, -1L), Op.SUM);
    }

    /** Gives each int of a tile to a random rank or to none, so some ranks have empty views. */
    void randomViewsLeaveHolesAlone(Comm world, Path path) throws IOException {
        Random random = new Random(6);
        for (int trial = 0; trial < 8; trial++) {
            int[] owners = random.ints(1 + random.nextInt(40), -2, 6).toArray();
            int[] cells =
                    IntStream.range(0, owners.length * (1 + random.nextInt(6))).toArray();
            long[] places = IntStream.range(0, owners.length)
                    .filter(i -> owners[i] == world.rank())
                    .asLongStream()
                    .toArray();
            int[] mine = IntStream.of(cells)
                    .filter(i -> owners[i % owners.length] == world.rank())
                    .toArray();
            prepare(world, path, bytesOf(IntStream.of(cells).map(i -> ~i).toArray()));
            try (ParallelFile file = openForBoth(world, path)) {
                file.setInfo(Map.of(
                        "cb_nodes", "" + (1 + random.nextInt(6)), "cb_buffer_size", "" + (21 + random.nextInt(200))));
                file.setView(FileView.of(
                        0, Datatype.INT, Datatype.INT.indexed(1, places).resized(0, 4L * owners.length)));
                int[] back = new int[mine.length];
                Request.awaitAll(
                        file.nonblocking().writeAll(Buf.of(mine)),
                        file.nonblocking().readAtAll(Buf.of(back), 0));
                assertArrayEquals(mine, back);
                Arrays.fill(back, -1);
                assertEquals(mine.length, file.readAt(Buf.of(back), 0).count());
                assertArrayEquals(mine, back);
            }
            assertArrayEquals(
                    IntStream.of(cells)
                            .map(i -> owners[i % owners.length] < 0 ? ~i : i)
                            .toArray(),
                    intsOf(path));
        }
    }

    void longAndShortPiecesMix(Comm world, Path path) throws IOException {
        int[] whole = IntStream.range(0, 200_005).toArray();
        Buf<int[]> mine = Buf.of(whole).slice(world.rank(), world.rank() == 5 ? 200_000 : 1);
        try (ParallelFile file = openForBoth(world, path)) {
            file.writeAtAll(mine, 4L * world.rank());
            int[] back = new int[whole.length + 9];
            assertEquals(whole.length, file.readAll(Buf.of(back)).count());
            assertArrayEquals(whole, Arrays.copyOf(back, whole.length));
        }
        assertArrayEquals(whole, intsOf(path));
    }

    @SuppressWarnings("MustBeClosedChecker") // the ranks close the arena at different points
    void oneRanksFailureReachesAll(Comm world, Path path) throws IOException {
        prepare(world, path, bytesOf(9, 9, 9, 9, 9, 9));
        try (ParallelFile file = openForBoth(world, path)) {
            Arena arena = Arena.ofShared();
            Buf<int[]> data = Buf.of(arena.allocateFrom(ValueLayout.JAVA_INT, 9), Datatype.INT);
            // Rank 2 frees its buffer before the peers let the call go on.
            if (world.rank() != 2) {
                world.barrier();
            }
            Request write = file.nonblocking().writeAtAll(data, 4L * world.rank());
            if (world.rank() == 2) {
                arena.close();
                world.barrier();
            }
            assertFails(ErrorClass.BUFFER, "arena was closed", write::await);
            if (world.rank() != 2) {
                arena.close();
            }
            int[] back = new int[6];
            file.readAll(Buf.of(back));
            assertArrayEquals(new int[] {9, 9, 9, 9, 9, 9}, back);
        }
    }
}
