package io.jmpi.core.shm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.NativeSupport;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Transport;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JNI library's primitives and their twins in Java, on the same memory. A job may have ranks of both kinds. */
@EnabledOnOs(OS.LINUX)
class TwinsTest {
    private static final int SENDER = 7;
    private static final int PIECE_KIND = 2;
    private static final int OTHER_KIND = 3;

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
        Mailbox mailbox = new Mailbox(memory, 2, writerIsNative);
        if (ring > 0) {
            assertTrue(new RingWriter(mailbox, 0, SENDER).tryWrite(0, ring - 1, 0, Memory.NOTHING, 0, 0));
        }
        RingWriter writer = new RingWriter(mailbox, ring, SENDER);
        RingReader reader = new RingReader(new Mailbox(memory, 2, readerIsNative), 8);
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
        RingWriter writer = new RingWriter(new Mailbox(memory, 2, writerIsNative), 0, SENDER);
        RingWriter stranger = new RingWriter(new Mailbox(memory, 2, writerIsNative), 0, SENDER - 1);
        RingReader reader = new RingReader(new Mailbox(memory, 2, readerIsNative), 8);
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
        Doorbell owner = new Mailbox(memory, 2, ownerIsNative).doorbell();
        Doorbell peer = new Mailbox(memory, 2, peerIsNative).doorbell();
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
}
