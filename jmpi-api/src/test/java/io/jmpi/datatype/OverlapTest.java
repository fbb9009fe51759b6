package io.jmpi.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.spi.BufView;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Compares the answers with the addresses that packing reads. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OverlapTest {
    private static final int BYTES = 256;

    private final Random random = new Random(17);
    private final byte[][] arrays = new byte[2][BYTES];
    private final MemorySegment offHeap = Arena.ofAuto().allocate(BYTES);

    @Test
    void randomViewsAndListsOfThem() {
        int[] outcomes = new int[4];
        for (int trial = 0; trial < 10_000; trial++) {
            int views = trial % 10 == 0 ? 9 : random.nextInt(1, 3);
            List<BufView<?>> first = views(views, true);
            List<BufView<?>> second = views(views, false);
            List<Integer> addresses = addresses(first);
            boolean between = !Collections.disjoint(addresses, new HashSet<>(addresses(second)));
            boolean within = new HashSet<>(addresses).size() < addresses.size();
            assertEquals(between, Overlap.between(first, second), "trial " + trial);
            assertEquals(within, Overlap.within(first), "trial " + trial);
            outcomes[(between ? 2 : 0) + (within ? 1 : 0)]++;
        }
        for (int times : outcomes) {
            assertTrue(times > 100, "some outcome is rare");
        }
    }

    @Test
    void manyInterleavedColumns() {
        int side = 100;
        Buf<int[]> matrix = Buf.of(new int[side * side]);
        List<BufView<?>> columns = new ArrayList<>();
        for (int column = 0; column < side; column++) {
            columns.add((BufView<?>) matrix.strided(column, side, side));
        }
        assertFalse(Overlap.within(columns));
        assertFalse(Overlap.between(columns.subList(0, 50), columns.subList(50, side)));
        columns.add((BufView<?>) matrix.slice(side * side - 60, 1));
        assertTrue(Overlap.within(columns));
        assertTrue(Overlap.between(columns.subList(0, 50), columns.subList(50, side + 1)));
        assertFalse(Overlap.between(columns.subList(0, 40), columns.subList(40, side + 1)));
    }

    /** Nothing reads the memory, and a look at each run would never end. */
    @Test
    @SuppressWarnings("restricted")
    void regularViewsAreNotWalked() {
        long side = 1 << 25;
        Buf<byte[]> all = Buf.of(MemorySegment.NULL.reinterpret(side * side), Datatype.BYTE);
        BufView<?> even = (BufView<?>) all.strided(0, side * side / 2, 2);
        assertFalse(Overlap.between(even, (BufView<?>) all.strided(1, side * side / 2, 2)));
        assertFalse(Overlap.within(even));
        Datatype<byte[]> column = Datatype.BYTE.vector(side, 1, side).resized(0, 1);
        assertFalse(Overlap.within((BufView<?>) all.as(column, 0, side)));
    }

    private List<BufView<?>> views(int count, boolean written) {
        List<BufView<?>> views = new ArrayList<>();
        while (views.size() < count) {
            try {
                Buf<?> view = laidOver(random.nextInt(3) == 0 ? asBytes(laidOver(memory(written))) : memory(written));
                views.add((BufView<?>) (random.nextBoolean() && count < 9 ? view : part(asBytes(view), 120 / count)));
            } catch (MpiException e) {
                assertEquals(ErrorClass.COUNT, e.errorClass()); // it does not fit
            }
        }
        return views;
    }

    private Buf<byte[]> memory(boolean written) {
        byte[] array = arrays[random.nextInt(2)];
        int from = random.nextInt(16);
        return switch (random.nextInt(8)) {
            case 0 -> Buf.of(MemorySegment.ofArray(array).asSlice(from), Datatype.BYTE);
            case 1 ->
                Buf.of((written
                                ? ByteBuffer.wrap(array)
                                : ByteBuffer.wrap(array).asReadOnlyBuffer())
                        .position(from));
            case 2 -> Buf.of(offHeap.asSlice(from), Datatype.BYTE);
            case 3 -> asBytes(Buf.of(offHeap.asByteBuffer().position(from).asIntBuffer()));
            case 4 -> asBytes(Buf.of(ByteBuffer.wrap(array), Datatype.pair(Datatype.LONG, Datatype.SHORT), from, 12));
            case 5 ->
                Buf.ofRows(new byte[][] {array, {}, arrays[random.nextInt(2)]}).slice(BYTES / 2, BYTES + 40);
            default -> Buf.of(array);
        };
    }

    private Buf<?> laidOver(Buf<byte[]> memory) {
        return memory.as(type(random.nextInt(4)), random.nextLong(memory.count() + 1), random.nextInt(1, 6));
    }

    private Datatype<?> type(int depth) {
        if (depth == 0) {
            return random.nextBoolean() ? Datatype.BYTE : Datatype.INT;
        }
        Datatype<?> old = type(depth - 1);
        return switch (random.nextInt(3)) {
            case 0 -> old.vector(random.nextInt(1, 6), random.nextInt(1, 3), random.nextInt(-5, 8));
            case 1 ->
                old.indexed(
                        1,
                        LongStream.generate(() -> random.nextInt(-4, 12))
                                .limit(3)
                                .toArray());
            default -> old.resized(0, random.nextInt(-4, 20));
        };
    }

    private Buf<?> part(Buf<?> view, int longest) {
        long first = random.nextLong(view.count() + 1);
        return view.slice(first, random.nextLong(Math.min(longest, view.count() - first) + 1));
    }

    private static Buf<byte[]> asBytes(Buf<?> buffer) {
        BufView<?> view = (BufView<?>) buffer;
        return new BufView<>(view.base(), view.offset(), view.bytes(), ElementType.BYTE);
    }

    /** Each byte of memory first holds the number of its array, and then its index. */
    private List<Integer> addresses(List<BufView<?>> views) {
        List<Integer> addresses = new ArrayList<>();
        List<MemorySegment> all = List.of(MemorySegment.ofArray(arrays[0]), MemorySegment.ofArray(arrays[1]), offHeap);
        for (int i = 0; i < all.size(); i++) {
            all.get(i).fill((byte) i);
        }
        List<byte[]> numbers = views.stream().map(OverlapTest::packed).toList();
        for (int at = 0; at < BYTES; at++) {
            arrays[0][at] = arrays[1][at] = (byte) at;
            offHeap.set(JAVA_BYTE, at, (byte) at);
        }
        for (int view = 0; view < views.size(); view++) {
            byte[] indices = packed(views.get(view));
            for (int i = 0; i < indices.length; i++) {
                addresses.add(numbers.get(view)[i] * BYTES + Byte.toUnsignedInt(indices[i]));
            }
        }
        return addresses;
    }

    private static byte[] packed(BufView<?> view) {
        byte[] bytes = new byte[(int) view.bytes()];
        Bases.move(view.base(), view.offset(), MemorySegment.ofArray(bytes), 0, bytes.length, true);
        return bytes;
    }
}
