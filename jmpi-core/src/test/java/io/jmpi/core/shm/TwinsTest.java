package io.jmpi.core.shm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Op;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.NativeSupport;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Transport;
import io.jmpi.datatype.ElementType;
import io.jmpi.jni.ArrayAccess;
import io.jmpi.jni.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The JNI library's primitives and their twins in Java, on the same memory. A job may have ranks of both kinds. */
@EnabledOnOs(OS.LINUX)
class TwinsTest {
    private static final int SENDER = 7;
    private static final int PIECE_KIND = 2;
    private static final int OTHER_KIND = 3;
    private static final double[] AWKWARD = {
        0.0,
        -0.0,
        1.5,
        -3,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN,
        Double.longBitsToDouble(0xfff8_0000_0000_1234L)
    };

    private final Random random = new Random(1);

    private record Frame(int kind, long first, long second, Object array, int bytes) {}

    @BeforeAll
    static void load() {
        assertNull(NativeSupport.whyNoLibrary());
    }

    private static MemorySegment newMemory() {
        return Arena.ofAuto().allocate(Mailbox.bytes(2), 128);
    }

    @ParameterizedTest
    @CsvSource({
        "true, true, 0",
        "true, false, 0",
        "false, true, 0",
        "true, true, 2",
        "true, false, 2",
        "false, true, 2",
        "false, false, 2"
    })
    void framesOfEveryKindPassManyTimesRoundARing(boolean writerIsNative, boolean readerIsNative, int ring) {
        MemorySegment memory = newMemory();
        Mailbox mailbox = new Mailbox(memory, writerIsNative);
        if (ring > 0) {
            assertTrue(new RingWriter(mailbox, 0, SENDER).tryWrite(0, ring - 1, 0, Memory.NOTHING, 0, 0));
        }
        RingWriter writer = new RingWriter(mailbox, ring, SENDER);
        RingReader reader = new RingReader(new Mailbox(memory, readerIsNative), 8);
        ArrayDeque<Frame> onTheirWay = new ArrayDeque<>();
        FrameSink sink = new FrameSink() {
            @Override
            public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long at, int bytes) {
                Frame sent = onTheirWay.remove();
                assertEquals(SENDER, peer);
                assertEquals(sent, new Frame(kind, first, second, sent.array, bytes));
                Object copy = Array.newInstance(sent.array.getClass().componentType(), Array.getLength(sent.array));
                payload.copyTo(at, copy, 0, bytes);
                assertArrayEquals(bytesOf(sent.array, bytes), bytesOf(copy, bytes));
                return random.nextInt(8) > 0;
            }

            @Override
            public int framesWanted() {
                return 1 + random.nextInt(20);
            }

            @Override
            public void onPeerLost(int peer, String cause) {
                throw new AssertionError(cause);
            }
        };
        int taken = 0;
        for (int round = 0; round < 12; round++) {
            int longest = round % 3 == 0 ? 5 : round % 3 == 1 ? 100 : 4000;
            for (Frame frame = newFrame(longest); ; frame = newFrame(longest)) {
                if (!writer.tryWrite(frame.kind, frame.first, frame.second, frame.array, 0, frame.bytes)) {

                    break;
                }
                onTheirWay.add(frame);
                assertTrue(onTheirWay.size() <= RingLayout.SLOTS, "a full ring took a frame");
            }
            assertTrue(reader.hasFrame());
            while (!onTheirWay.isEmpty()) {
                if (ring > 0 && round > 0 && random.nextBoolean() && tryTake(reader, onTheirWay.element())) {
                    onTheirWay.remove();
                    taken++;
                } else {
                    assertTrue(reader.poll(sink, 0) > 0, "frames are lost");
                }
            }
            assertFalse(reader.hasFrame());
            assertTrue(reader.isInboxDrained());
        }
        assertEquals(ring > 0, taken > 0);
    }

    /** Two writers share the inbox, so that runs of pieces are broken by another sender's frames, and by other kinds. */
    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void piecesArriveInOrderAndOnlyTheirOwnAreTaken(boolean writerIsNative, boolean readerIsNative) {
        MemorySegment memory = newMemory();
        RingWriter writer = new RingWriter(new Mailbox(memory, writerIsNative), 0, SENDER);
        RingWriter stranger = new RingWriter(new Mailbox(memory, writerIsNative), 0, SENDER - 1);
        RingReader reader = new RingReader(new Mailbox(memory, readerIsNative), 8);
        byte[] sent = new byte[3 * RingLayout.DATA_BYTES + 20];
        random.nextBytes(sent);
        byte[] received = new byte[sent.length];
        var sink = new FrameSink() {
            int position;
            int frames;
            int inRuns;

            @Override
            public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long at, int bytes) {
                frames++;
                if (peer == SENDER && kind != OTHER_KIND) {
                    payload.copyTo(at, received, position, bytes);
                    position += bytes;
                    int room = Math.min(random.nextInt(50_000), received.length - position);
                    long taken = reader.tryTakePieces(PIECE_KIND, received, position, room);
                    assertTrue((int) taken <= room);
                    position += (int) taken;
                    inRuns += (int) (taken >>> 32);
                }
                return true;
            }

            @Override
            public int framesWanted() {
                return 1 + random.nextInt(20);
            }

            @Override
            public void onPeerLost(int peer, String cause) {
                throw new AssertionError(cause);
            }
        };
        int frames = 0;
        int polled = 0;
        for (int position = 0; position < sent.length || reader.hasFrame(); ) {
            int piece = random.nextBoolean() ? 24 : 4096;
            int bytes = Math.min(2048 + random.nextInt(25 * piece), sent.length - position);
            int kind = PIECE_KIND | (random.nextBoolean() ? Transport.URGENT : 0);
            int written = writer.tryWritePieces(kind, sent, position, bytes, piece);
            if (written == 0 && bytes > 0) {
                written = writer.tryWrite(kind, 0, 0, sent, position, Math.min(piece, bytes)) ? 1 : 0;
            }
            position += Math.min(bytes, written * piece);
            boolean fromStranger = random.nextBoolean();
            frames += written;
            if (position < sent.length
                    && (fromStranger ? stranger : writer)
                            .tryWrite(fromStranger ? PIECE_KIND : OTHER_KIND, 0, 0, sent, 0, 100)) {
                frames++;
            }
            polled += random.nextInt(3) == 0 ? reader.poll(sink, 0) : 0;
        }
        assertArrayEquals(sent, received);
        assertEquals(frames, sink.frames + sink.inRuns);
        assertEquals(frames, polled);
        assertTrue(sink.inRuns > 0);
    }

    /** Takes the frame past the poll if it is a whole message, and otherwise sees it refused. */
    private static boolean tryTake(RingReader reader, Frame next) {
        Object copy = Array.newInstance(next.array.getClass().componentType(), Array.getLength(next.array));
        assertEquals(-1, reader.tryTake(SENDER, next.kind ^ 1, next.first, copy, 0, next.bytes, 0));
        assertEquals(-1, reader.tryTake(SENDER, next.kind, ~next.first, copy, 0, next.bytes, 0));
        if (next.bytes > Long.BYTES) {
            assertEquals(-1, reader.tryTake(SENDER, next.kind, next.first, copy, 0, next.bytes - Long.BYTES, 0));
        }
        boolean whole = next.second == next.bytes && !(copy instanceof boolean[]);
        assertEquals(whole ? next.bytes : -1, reader.tryTake(SENDER, next.kind, next.first, copy, 0, next.bytes, 0));
        if (whole) {
            assertArrayEquals(bytesOf(next.array, next.bytes), bytesOf(copy, next.bytes));
        }
        return whole;
    }

    private Frame newFrame(int longest) {
        ElementType<?> type = ElementType.ALL.get(random.nextInt(ElementType.ALL.size()));
        int length = random.nextInt(longest);
        Object array = Array.newInstance(type.arrayClass().componentType(), length);
        byte[] contents = new byte[length << type.shift()];
        random.nextBytes(contents);
        Memory.copy(contents, 0, array, 0, contents.length);
        return new Frame(
                1 + random.nextInt(0xffff),
                random.nextLong(),
                random.nextBoolean() ? contents.length : random.nextLong(),
                array,
                contents.length);
    }

    private static byte[] bytesOf(Object array, int bytes) {
        byte[] copy = new byte[bytes];
        Memory.copy(array, 0, copy, 0, bytes);
        return copy;
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aDoorbellWakesOnlyForWhatItIsArmedFor(boolean ownerIsNative, boolean peerIsNative) {
        MemorySegment memory = newMemory();
        Doorbell owner = new Mailbox(memory, ownerIsNative).doorbell();
        Doorbell peer = new Mailbox(memory, peerIsNative).doorbell();
        peer.ring(true);
        assertFalse(owner.arm(false), "an urgent frame has come");
        peer.ring(false);
        assertEquals(0, owner.sleep(0, 1));
        peer.ring(true);
        peer.ring(true);
        assertEquals(1, owner.sleep(0, 1));
        assertFalse(owner.arm(true));
        peer.ring(false);
        assertEquals(2, owner.sleep(1, 1));
        assertFalse(owner.arm(true));
        assertTrue(owner.arm(true));
        owner.disarm();
        peer.ring(false);
        peer.ring(true);
        assertEquals(2, owner.sleep(2, 1));
    }

    /** Rank 0 has the library, and the others post in Java. */
    private Board[] boards(int size) {
        MemorySegment[] memory = new MemorySegment[size];
        Arrays.setAll(memory, _ -> newMemory());
        int[] ranks = IntStream.range(0, size).toArray();
        Board[] boards = new Board[size];
        Arrays.setAll(boards, rank -> {
            Mailbox[] views = new Mailbox[size];
            Arrays.setAll(views, peer -> new Mailbox(memory[peer], rank == 0));
            return new Board(new Host(rank, views, false), rank, ranks, new int[size]);
        });
        return boards;
    }

    @ParameterizedTest
    @ValueSource(ints = {SharedMemory.SUM, SharedMemory.PRODUCT, SharedMemory.MINIMUM, SharedMemory.MAXIMUM})
    void aBoardReducesToTheSameBitsAsJava(int how) {
        Op<?> op = List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX).get(SharedMemory.SUM - how);
        Board[] boards = boards(3);
        List<ElementType<?>> types = List.of(ElementType.INT, ElementType.LONG, ElementType.FLOAT, ElementType.DOUBLE);
        for (int round = 1; round < 400; round++) {
            ElementType<?> type = types.get(round % types.size());
            int length = 1 + random.nextInt(Board.CAPACITY >> type.shift());
            int bytes = length << type.shift();
            Object own = operands(type, length);
            Object expected = operands(type, length);
            Memory.copy(own, 0, expected, 0, bytes);
            for (int rank = 1; rank < boards.length; rank++) {
                Object theirs = operands(type, length);
                boards[rank].post(round, 5, theirs, 0, bytes);
                Reduction.of(op, type).withOneNan().apply(expected, 0, theirs, 0, expected, 0, bytes);
            }
            int kind = Memory.nativeKind(own, 0, bytes);
            assertEquals(0, boards[0].meet(round, 5, how, kind, bytes, own, 0, own, 0, 0));
            assertArrayEquals(bytesOf(expected, bytes), bytesOf(own, bytes), op + " of " + type);
        }
    }

    private Object operands(ElementType<?> type, int length) {
        Object array = Array.newInstance(type.arrayClass().componentType(), length);
        for (int i = 0; i < length; i++) {
            double fraction = random.nextBoolean() ? random.nextGaussian() : AWKWARD[random.nextInt(AWKWARD.length)];
            switch (array) {
                case int[] ints -> ints[i] = random.nextInt();
                case long[] longs -> longs[i] = random.nextLong();
                case float[] floats -> floats[i] = (float) fraction;
                default -> ((double[]) array)[i] = fraction;
            }
        }
        return array;
    }

    @Test
    void aMeetingWaitsForEveryPostAndRefusesAnotherSignature() {
        Board[] boards = boards(2);
        long[] all = new long[2];
        int how = SharedMemory.CONCATENATE;
        assertEquals(SharedMemory.UNMET, boards[0].meet(1, 5, how, ArrayAccess.LONG, 8, new long[] {3}, 0, all, 0, 10));
        assertTrue(boards[1].hasPosted(0, 1));
        assertFalse(boards[0].hasPosted(1, 1));
        boards[1].post(1, 5, new long[] {4}, 0, 8);
        assertTrue(boards[0].hasPosted(1, 1));
        assertEquals(0, boards[0].meet(1, 5, how, ArrayAccess.LONG, 8, null, 0, all, 0, -1));
        assertArrayEquals(new long[] {3, 4}, all);

        boards[1].post(2, 5, new long[] {9}, 0, 8);
        assertEquals(9, boards[0].meet(2, 5, 1, ArrayAccess.LONG, 8, null, 0, null, 0, 0), "a word from the root");
        boards[1].post(3, 6, new long[] {9}, 0, 8);
        assertEquals(SharedMemory.UNMET, boards[0].meet(3, 5, 1, ArrayAccess.LONG, 8, null, 0, null, 0, 0));
    }
}
