package io.jmpi.tests.datatypes;

import static io.jmpi.Datatype.DOUBLE;
import static io.jmpi.Datatype.INT;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reductions of {@code count} derived elements. */
final class ReductionChecks {
    record Point(double x, double y, double z) {}

    record Best(double value, int index) {}

    /** The digits of a number; joining them does not commute. */
    record Digits(long value, int scale) {
        Digits then(Digits more) {
            return new Digits(value * more.scale + more.value, scale * more.scale);
        }
    }

    private final Comm comm;
    private final int rank;
    private final int size;
    private final int count;

    ReductionChecks(Comm comm, int count) {
        this.comm = comm;
        this.count = count;
        rank = comm.rank();
        size = comm.size();
    }

    void run() {
        sumsSkipTheGaps();
        sumsOfRecords();
        scatteredSums();
        anOperatorOnRecordsKeepsRankOrder();
        anOperatorSeesStructsInTheirLayout();
        locationsInIntsAndRecords();
        for (Datatype<?> value : List.of(Datatype.SHORT, INT, Datatype.LONG, Datatype.FLOAT, DOUBLE)) {
            locationsInStructs(value);
        }
        assertEquals(
                ErrorClass.OP,
                assertThrows(MpiException.class, () -> comm.allreduce(Buf.of(new Best[1]), Op.SUM))
                        .errorClass());
    }

    private void sumsSkipTheGaps() {
        int[] data = IntStream.range(0, 2 * count).toArray();
        Buf<int[]> evens = Buf.of(data).as(INT.vector(count, 1, 2), 0, 1);
        comm.allreduce(evens, Op.SUM);
        assertArrayEquals(
                IntStream.range(0, 2 * count)
                        .map(i -> i % 2 == 0 ? i * size : i)
                        .toArray(),
                data);
        int[] sums = new int[count];
        comm.scan(evens, Buf.of(sums), Op.ofInts(Integer::sum));
        assertArrayEquals(
                IntStream.range(0, count).map(i -> 2 * i * size * (rank + 1)).toArray(), sums);
    }

    private void sumsOfRecords() {
        Point[] points = new Point[count];
        Arrays.setAll(points, i -> new Point(i, 1, -i - 1));
        comm.allreduce(Buf.of(points), Op.SUM);
        for (int i = 0; i < count; i++) {
            assertEquals(new Point(i * size, size, (-i - 1) * size), points[i]);
        }
    }

    private void scatteredSums() {
        Datatype<int[]> column = INT.vector(count, 1, size).resized(0, Integer.BYTES);
        Buf<int[]> columns = Buf.of(IntStream.range(0, count * size).toArray()).as(column, 0, size);
        int[] expected =
                IntStream.range(0, count).map(i -> (i * size + rank) * size).toArray();
        int[] even = new int[count];
        comm.reduceScatter(columns, Buf.of(even), Op.SUM);
        assertArrayEquals(expected, even);
        int[] uneven = new int[count];
        comm.reduceScatterv(columns.blocks(IntStream.range(0, size).map(_ -> 1).toArray()), Buf.of(uneven), Op.SUM);
        assertArrayEquals(expected, uneven);
    }

    private void anOperatorOnRecordsKeepsRankOrder() {
        Op<Digits[]> join = Op.of(Datatype.of(Digits.class), (left, right, n) -> {
            for (int i = 0; i < n; i++) {
                right[i] = left[i].then(right[i]);
            }
        });
        Digits[] digits = new Digits[count];
        Arrays.setAll(digits, i -> new Digits((i + rank) % 10, 10));
        comm.nonblocking().allreduce(Buf.of(digits), join).await();
        for (int i = 0; i < count; i++) {
            long expected = 0;
            for (int member = 0; member < size; member++) {
                expected = 10 * expected + (i + member) % 10;
            }
            assertEquals(expected, digits[i].value());
        }
    }

    private void anOperatorSeesStructsInTheirLayout() {
        Datatype<MemorySegment> type = Datatype.struct(new long[] {1, 1}, new long[] {0, 8}, INT, DOUBLE);
        Op<MemorySegment> add = Op.of(type, (left, right, n) -> {
                    for (long at = 0; at < 16L * n; at += 16) {
                        right.set(JAVA_INT, at, left.get(JAVA_INT, at) + right.get(JAVA_INT, at));
                        right.set(JAVA_DOUBLE, at + 8, left.get(JAVA_DOUBLE, at + 8) + right.get(JAVA_DOUBLE, at + 8));
                    }
                })
                .commutative();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment structs = arena.allocate(16L * count, 8);
            for (int i = 0; i < count; i++) {
                structs.set(JAVA_INT, 16L * i, i);
                structs.set(JAVA_DOUBLE, 16L * i + 8, 0.5);
            }
            comm.allreduce(Buf.of(structs, type), add);
            for (int i = 0; i < count; i++) {
                assertEquals(i * size, structs.get(JAVA_INT, 16L * i));
                assertEquals(0.5 * size, structs.get(JAVA_DOUBLE, 16L * i + 8));
            }
        }
    }

    /** Negative and positive, with ties. */
    private static int valueOf(int member, int i) {
        return (member + i) % 3 == 0 ? -2 : 5;
    }

    /** Indices fall with the rank, so that a tie is not settled by rank order. */
    private int indexOf(int value, int i) {
        return IntStream.range(0, size)
                .filter(m -> valueOf(m, i) == value)
                .map(m -> size - m)
                .min()
                .orElseThrow();
    }

    private void locationsInIntsAndRecords() {
        int[] pairs = IntStream.range(0, 2 * count)
                .map(i -> i % 2 == 0 ? valueOf(rank, i / 2) : size - rank)
                .toArray();
        comm.allreduce(Buf.of(pairs).as(INT.contiguous(2), 0, count), Op.MAXLOC);
        Best[] best = new Best[count];
        Arrays.setAll(best, i -> new Best(valueOf(rank, i), size - rank));
        comm.allreduce(Buf.of(best), Op.MINLOC);
        for (int i = 0; i < count; i++) {
            assertEquals(List.of(5, indexOf(5, i)), List.of(pairs[2 * i], pairs[2 * i + 1]));
            assertEquals(new Best(-2, indexOf(-2, i)), best[i]);
        }
    }

    private void locationsInStructs(Datatype<?> value) {
        Datatype<MemorySegment> pair = Datatype.pair(value, INT);
        int half = (int) pair.extent() / 2;
        for (int winner : new int[] {-2, 5}) {
            ByteBuffer data = ByteBuffer.allocateDirect(2 * half * count);
            ByteBuffer expected = ByteBuffer.allocate(2 * half * count);
            for (int i = 0; i < count; i++) {
                put(data, 2 * half * i, value, valueOf(rank, i)).putInt(2 * half * i + half, size - rank);
                put(expected, 2 * half * i, value, winner).putInt(2 * half * i + half, indexOf(winner, i));
            }
            comm.allreduce(Buf.of(data, pair, 0, count), winner < 0 ? Op.MINLOC : Op.MAXLOC);
            assertEquals(expected, data, value::toString);
        }
    }

    private static ByteBuffer put(ByteBuffer buffer, int at, Datatype<?> type, int value) {
        return switch (type.toString()) {
            case "short" -> buffer.putShort(at, (short) value);
            case "int" -> buffer.putInt(at, value);
            case "long" -> buffer.putLong(at, value);
            case "float" -> buffer.putFloat(at, value);
            default -> buffer.putDouble(at, value);
        };
    }
}
