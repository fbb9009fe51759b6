package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.Checks.SIZES;
import static io.jmpi.tests.p2p.Checks.assertFails;
import static io.jmpi.tests.p2p.Checks.assertStatus;
import static io.jmpi.tests.p2p.Checks.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

class BufferKindsTest {
    @MpiTest
    void everyStorageReachesEveryOther(Comm world) {
        for (int count : new int[] {0, 5, 10_001, 70_001}) {
            int[] values = new SplittableRandom(count).ints(count).toArray();
            for (Storage from : Storage.values()) {
                for (Storage to : Storage.values()) {
                    Storage mine = world.rank() == 0 ? from : to;
                    try (Arena arena = mine.newArena(world)) {
                        Storage.Ints ints = mine.allocate(arena, count);
                        if (world.rank() == 0) {
                            ints.set(values);
                            world.send(ints.buf(), 1, 0);
                        } else {
                            assertStatus(0, 0, count, world.recv(ints.buf(), 0, 0));
                        }
                        ints.assertHolds(values, from + " to " + to);
                    }
                }
            }
        }
    }

    @MpiTest
    void everyStorageSwapsInPlace(Comm world) {
        int peer = 1 - world.rank();
        for (int size : SIZES) {
            for (Storage storage : Storage.values()) {
                try (Arena arena = storage.newArena(world)) {
                    int[] mine =
                            new SplittableRandom(world.rank()).ints(size / 4).toArray();
                    Storage.Ints ints = storage.allocate(arena, size / 4);
                    ints.set(mine);
                    world.sendrecv(ints.buf(), peer, 0, peer, 0);
                    ints.assertHolds(new SplittableRandom(peer).ints(size / 4).toArray(), storage.name());
                    if (storage != Storage.CONFINED_SEGMENT) {
                        world.nonblocking()
                                .sendrecv(ints.buf(), peer, 0, peer, 0)
                                .await();
                        ints.assertHolds(mine, storage.name());
                    }
                }
            }
        }
    }

    @MpiTest
    void allEightArraysArrive(Comm world) {
        for (int count : new int[] {3, 5001, 150_001}) {
            ByteBuffer bits = ByteBuffer.wrap(pattern(count, 8 * count));
            boolean[] booleans = new boolean[count];
            float[] floats = new float[count];
            for (int i = 0; i < count; i++) {
                booleans[i] = bits.get(i) < 0;
                floats[i] = bits.getInt(i) / 7f;
            }
            move(world, pattern(1, count), new byte[count], Buf::of, world::send, world::recv);
            move(world, booleans, new boolean[count], Buf::of, world::send, world::recv);
            move(
                    world,
                    CharBuffer.allocate(count)
                            .put(bits.asCharBuffer().limit(count))
                            .array(),
                    new char[count],
                    Buf::of,
                    world::send,
                    world::recv);
            move(
                    world,
                    ShortBuffer.allocate(count)
                            .put(bits.asShortBuffer().limit(count))
                            .array(),
                    new short[count],
                    Buf::of,
                    world::send,
                    world::recv);
            move(
                    world,
                    new SplittableRandom(1).ints(count).toArray(),
                    new int[count],
                    Buf::of,
                    world::send,
                    world::recv);
            move(
                    world,
                    new SplittableRandom(2).longs(count).toArray(),
                    new long[count],
                    Buf::of,
                    world::send,
                    world::recv);
            move(world, floats, new float[count], Buf::of, world::send, world::recv);
            move(
                    world,
                    new SplittableRandom(3).doubles(count).toArray(),
                    new double[count],
                    Buf::of,
                    world::send,
                    world::recv);
        }
    }

    private interface ArrayCall<A> {
        void call(A array, int peer, int tag);
    }

    /** Rank 1 gets the array through the array overloads, and returns it through slices. */
    private static <A> void move(
            Comm world, A values, A blank, Function<A, Buf<A>> view, ArrayCall<A> send, ArrayCall<A> recv) {
        Buf<A> buf = view.apply(blank);
        if (world.rank() == 0) {
            send.call(values, 1, 0);
            Status status = world.irecv(buf.slice(1, buf.count() - 1), 1, 0).await();
            assertEquals((buf.count() - 1) * buf.type().size(), status.bytes());
            world.recv(buf.slice(0, 1), 1, 0);
        } else {
            recv.call(blank, 0, 0);
            world.isend(buf.slice(1, buf.count() - 1), 0, 0).await();
            world.send(buf.slice(0, 1), 0, 0);
        }
        assertArrayEquals(new Object[] {values}, new Object[] {blank}, buf::toString);
    }

    @MpiTest(ranks = 1)
    void bigEndianBuffersOfEveryTypeKeepTheirValues(Comm world) {
        ByteBuffer big = ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5, 6, 7, 8});
        CharBuffer chars = CharBuffer.allocate(4);
        ShortBuffer shorts = ShortBuffer.allocate(4);
        LongBuffer longs = LongBuffer.allocate(1);
        FloatBuffer floats = FloatBuffer.allocate(2);
        DoubleBuffer doubles = DoubleBuffer.allocate(1);
        world.sendrecv(Buf.of(big.asCharBuffer()), 0, 0, Buf.of(chars), 0, 0);
        world.sendrecv(Buf.of(big.asShortBuffer()), 0, 0, Buf.of(shorts), 0, 0);
        world.sendrecv(Buf.of(big.asLongBuffer()), 0, 0, Buf.of(longs), 0, 0);
        world.sendrecv(Buf.of(big.asFloatBuffer()), 0, 0, Buf.of(floats), 0, 0);
        world.sendrecv(Buf.of(big.asDoubleBuffer()), 0, 0, Buf.of(doubles), 0, 0);
        assertEquals(big.asCharBuffer(), chars);
        assertEquals(big.asShortBuffer(), shorts);
        assertEquals(big.asLongBuffer(), longs);
        assertEquals(big.asFloatBuffer(), floats);
        assertEquals(big.asDoubleBuffer(), doubles);
    }

    @MpiTest
    void readOnlyBuffersAreSentFromPositionToLimit(Comm world) {
        for (int size : SIZES) {
            for (ByteBuffer buffer : List.of(ByteBuffer.allocate(size + 9), ByteBuffer.allocateDirect(size + 9))) {
                buffer.position(4).limit(4 + size);
                if (world.rank() == 0) {
                    world.send(Buf.of(buffer.put(4, pattern(1, size)).asReadOnlyBuffer()), 1, 0);
                } else {
                    world.recv(Buf.of(buffer), 0, 0);
                }
                assertEquals(4, buffer.position());
                assertEquals(ByteBuffer.wrap(pattern(1, size)), buffer);
            }
        }
    }

    @MpiTest
    void bytesMatchAnyTypeAndOtherTypesDoNot(Comm world) {
        for (int size : SIZES) {
            long[] values = new SplittableRandom(size).longs(size / 8).toArray();
            if (world.rank() == 0) {
                world.send(values, 1, 0);
                world.send(values, 1, 0);
                long[] returned = new long[values.length];
                assertStatus(1, 0, values.length, world.recv(returned, 1, 0));
                assertArrayEquals(values, returned);
            } else {
                assertFails(
                        ErrorClass.TYPE,
                        () -> world.recv(new double[values.length], 0, 0),
                        Datatype.LONG,
                        Datatype.DOUBLE);
                byte[] bytes = new byte[size];
                assertStatus(0, 0, size, world.recv(bytes, 0, 0));
                world.send(bytes, 0, 0);
            }
        }
    }
}
