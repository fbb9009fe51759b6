package io.jmpi.tests.data;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.Datatype.Distribution;
import io.jmpi.ErrorClass;
import io.jmpi.TypeContents;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Distributed arrays, a type's contents, and external32. */
class TypeToolsTest {
    private record Cell(byte mark, double value, short step, int id) {}

    @Property(tries = 300, seed = "1")
    void aDarrayHoldsTheIndicesThatItsRankOwns(@ForAll long seed) {
        Random random = new Random(seed);
        int dimensions = 1 + random.nextInt(3);
        long[] sizes = random.longs(dimensions, 0, 10).toArray();
        int[] grid = random.ints(dimensions, 1, 4).toArray();
        Datatype.Order order = random.nextBoolean() ? Datatype.Order.ROW_MAJOR : Datatype.Order.COLUMN_MAJOR;
        List<Distribution> distributions = new ArrayList<>();
        long[] blocks = new long[dimensions];
        for (int d = 0; d < dimensions; d++) {
            long least = Math.max(1, Math.ceilDiv(sizes[d], grid[d]));
            int kind = random.nextInt(3);
            blocks[d] = kind == 0 ? least : kind == 1 ? least + random.nextInt(3) : 1 + random.nextInt(4);
            distributions.add(kind == 0 ? Distribution.BLOCK : new Distribution(blocks[d], kind == 2));
        }
        int[] indices = IntStream.range(0, (int) LongStream.of(sizes).reduce(1, Math::multiplyExact))
                .toArray();
        IntUnaryOperator owner = index -> {
            long[] coordinates = new long[dimensions];
            long rest = index;
            for (int i = 0; i < dimensions; i++) {
                int d = order == Datatype.Order.ROW_MAJOR ? dimensions - 1 - i : i;
                coordinates[d] = rest % sizes[d] / blocks[d] % grid[d];
                rest /= sizes[d];
            }
            return IntStream.range(0, dimensions).reduce(0, (rank, d) -> rank * grid[d] + (int) coordinates[d]);
        };
        for (int rank : IntStream.range(0, IntStream.of(grid).reduce(1, Math::multiplyExact))
                .toArray()) {
            Datatype<int[]> part = Datatype.INT.darray(sizes, distributions, grid, rank, order);
            assertEquals(List.of(0L, 4L * indices.length), List.of(part.lowerBound(), part.extent()));
            int[] held = new int[(int) part.size() / 4];
            Buf.of(indices).as(part, 0, 1).pack(Buf.of(MemorySegment.ofArray(held), Datatype.BYTE));
            assertArrayEquals(
                    IntStream.of(indices)
                            .filter(index -> owner.applyAsInt(index) == rank)
                            .toArray(),
                    held);
        }
    }

    @Test
    void aDarrayMustFitItsGrid() {
        long[] size = {10};
        Datatype.Order order = Datatype.Order.ROW_MAJOR;
        List<Distribution> block = List.of(Distribution.BLOCK);
        assertFails(
                ErrorClass.ARG,
                "3 blocks of 3 do not cover size 10",
                () -> Datatype.INT.darray(size, List.of(new Distribution(3, false)), new int[] {3}, 0, order));
        assertFails(
                ErrorClass.RANK,
                "rank 3 is not in the grid [3]",
                () -> Datatype.INT.darray(size, block, new int[] {3}, 3, order));
        assertFails(ErrorClass.DIMS, "[0]", () -> Datatype.INT.darray(size, block, new int[] {0}, 0, order));
        assertFails(ErrorClass.ARG, "2 dimensions", () -> Datatype.INT.darray(size, block, new int[] {1, 1}, 0, order));
    }

    @Test
    void contentsGiveTheArgumentsAsTheyWere() {
        long[] numbers = {2, 1};
        List<Long> list = List.of(2L, 1L);
        Datatype<double[]> complex = Datatype.COMPLEX_DOUBLE;
        Datatype.Order order = Datatype.Order.COLUMN_MAJOR;
        List<Distribution> cyclic = List.of(Distribution.CYCLIC, Distribution.BLOCK);
        Map<Datatype<?>, TypeContents> expected = Map.of(
                complex,
                new TypeContents.Predefined("complex double"),
                complex.contiguous(3),
                new TypeContents.Contiguous(complex, 3),
                complex.vectorBytes(3, 2, 64),
                new TypeContents.Vector(complex, 3, 2, 64, true),
                complex.indexed(numbers, numbers),
                new TypeContents.Indexed(complex, list, list, false),
                complex.subarray(numbers, numbers, new long[2], order),
                new TypeContents.Subarray(complex, list, list, List.of(0L, 0L), order),
                complex.darray(numbers, cyclic, new int[] {2, 1}, 1, order),
                new TypeContents.Darray(complex, list, cyclic, List.of(2, 1), 1, order),
                complex.resized(-8, 40),
                new TypeContents.Resized(complex, -8, 40),
                Datatype.struct(numbers, numbers, Datatype.BYTE, complex),
                new TypeContents.Struct(list, list, List.of(Datatype.BYTE, complex)),
                Datatype.of(ValueLayout.JAVA_INT),
                new TypeContents.OfLayout(ValueLayout.JAVA_INT),
                Datatype.of(Cell.class),
                new TypeContents.OfRecord(Cell.class));
        numbers[0] = 99;
        expected.forEach((type, contents) -> assertEquals(contents, type.contents()));
    }

    @Test
    void external32IsWhatADataOutputWrites() throws IOException {
        Cell[] cells = new Cell[2000];
        double[] doubles = new Random(1).doubles(2L * cells.length).toArray();
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(expected);
        for (int i = 0; i < cells.length; i++) {
            cells[i] = new Cell((byte) i, doubles[i], (short) -i, i * 77);
            out.writeByte(i);
            out.writeDouble(doubles[i]);
            out.writeShort(-i);
            out.writeInt(i * 77);
        }
        for (int i = 1; i < doubles.length; i += 2) {
            out.writeDouble(doubles[i]);
        }
        byte[] bytes = new byte[expected.size()];
        long used = Buf.of(cells).packExternal(Buf.of(bytes));
        Buf.of(doubles).strided(1, cells.length, 2).packExternal(Buf.of(bytes).slice(used, bytes.length - used));
        assertArrayEquals(expected.toByteArray(), bytes);
        Cell[] back = new Cell[cells.length];
        assertEquals(used, Buf.of(back).unpackExternal(Buf.of(bytes)));
        assertArrayEquals(cells, back);
    }
}
