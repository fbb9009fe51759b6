package io.jmpi.tests.datatypes;

import static io.jmpi.Datatype.INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.tests.datatypes.MessageChecks.Particle;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The collectives that move data, between columns of a matrix and plain arrays. */
final class CollectiveChecks {
    private final Comm comm;
    private final int rank;
    private final int size;
    private final int rows;

    /** Element i is column i. */
    private final Datatype<int[]> column;

    CollectiveChecks(Comm comm, int rows) {
        this.comm = comm;
        this.rows = rows;
        rank = comm.rank();
        size = comm.size();
        column = INT.vector(rows, 1, size).resized(0, Integer.BYTES);
    }

    void run() {
        evenBlocks();
        unevenBlocks();
        inferredCounts();
    }

    private Buf<int[]> columns(int[] matrix) {
        return Buf.of(matrix).as(column, 0, size);
    }

    private static int[] ints(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).toArray();
    }

    private int[] whole() {
        return ints(rows * size, i -> i);
    }

    private int[] columnOf(int owner) {
        return ints(rows, row -> row * size + owner);
    }

    private void evenBlocks() {
        int[] own = new int[rows];
        comm.scatter(columns(whole()), Buf.of(own), 1);
        assertArrayEquals(columnOf(rank), own);

        int[] matrix = new int[rows * size];
        comm.gather(Buf.of(own), columns(matrix), 0);
        assertArrayEquals(rank == 0 ? whole() : new int[rows * size], matrix);
        comm.bcast(columns(matrix).slice(1, size - 1), 0);
        assertArrayEquals(ints(rows * size, i -> rank == 0 || i % size > 0 ? i : 0), matrix);

        matrix = ints(rows * size, i -> i % size == rank ? i : -1);
        comm.nonblocking().allgather(columns(matrix)).await();
        assertArrayEquals(whole(), matrix);

        int[] plain = new int[rows * size];
        comm.alltoall(columns(matrix), Buf.of(plain));
        assertArrayEquals(ints(rows * size, i -> i % rows * size + rank), plain);
        comm.alltoall(columns(matrix));
        assertArrayEquals(ints(rows * size, i -> i / size * size + rank), matrix);
    }

    private void unevenBlocks() {
        int[] ones = ints(size, _ -> 1);
        int[] reversed = ints(size, i -> size - 1 - i);
        int[] own = new int[rows];
        comm.scatterv(columns(whole()).blocks(ones, reversed), Buf.of(own), 0);
        assertArrayEquals(columnOf(size - 1 - rank), own);

        int[] matrix = new int[rows * size];
        comm.allgatherv(Buf.of(own), columns(matrix).blocks(ones, reversed));
        assertArrayEquals(whole(), matrix);

        int[] plain = new int[rows * size];
        comm.alltoallv(columns(matrix).blocks(ones), Buf.of(plain).blocks(ints(size, _ -> rows)));
        assertArrayEquals(ints(rows * size, i -> i % rows * size + rank), plain);
    }

    private void inferredCounts() {
        Buf<int[]> own = rank == 0 ? Buf.of(columnOf(0)) : columns(whole()).slice(rank, 1);
        Gathered<int[]> all = comm.allgathered(own);
        assertArrayEquals(ints(rows * size, i -> i % rows * size + i / rows), all.array());
        assertEquals(rows, all.offset(1));
        assertEquals(rows, all.count(1));
        assertArrayEquals(columnOf(rank), comm.scattered(columns(whole()).blocks(ints(size, _ -> 1)), INT, 1));
        assertArrayEquals(columnOf(1), comm.broadcasted(own, INT, 1));
        assertEquals(
                rows,
                comm.exchanged(columns(whole()).blocks(ints(size, _ -> 1))).count(0));

        Particle[] particles = Particle.many(size * (size - 1) / 2);
        Gathered<Particle[]> records = comm.allgathered(Buf.of(particles).slice(rank * (rank - 1L) / 2, rank));
        assertEquals(Arrays.asList(particles), Arrays.asList(records.array()));

        MemorySegment pair = MemorySegment.ofArray(new long[] {10L + rank, 0});
        MemorySegment pairs = comm.allgathered(Buf.of(pair, Datatype.pair(Datatype.LONG, INT)))
                .array();
        assertEquals(11, pairs.get(ValueLayout.JAVA_LONG, 16));
    }
}
