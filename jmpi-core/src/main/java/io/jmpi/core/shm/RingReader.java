package io.jmpi.core.shm;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.memory.Region;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Transport;
import io.jmpi.jni.SharedMemory;

/**
 * The reading end of a rank's rings: its inbox, and the lanes that peers have opened. Frames of kind 0 are the transport's
 * own. With one of those, its last frame through the inbox, a peer opens its lane, so its frames stay in order.
 */
final class RingReader implements Payload {
    private static final int FRAMES_PER_POLL = 64;
    private static final int FRAMES_PER_BATCH = 16;
    private static final int HEADER_WORDS = 5;
    private static final int NANOS_PER_SPIN = 40;

    /** Space is given back with the next batch, which saves a call. More than this is given back at once. */
    private static final int MOST_HELD_BYTES = 4096;

    /** A sender that is running has its next piece out sooner. */
    private static final int NANOS_FOR_A_PIECE = 2000;

    private final Region memory;
    private final boolean library;
    private final long inbox;
    private final long doorbell;
    private final long[] headers = new long[FRAMES_PER_BATCH * HEADER_WORDS];

    /** A bit for each open lane. */
    private long lanes;

    /** By peer: the number of the ring that it has opened, or 0. */
    private final byte[] ringOf;

    // The ring that was read last, and its position after the frames that are delivered, until that is stored.
    private int ring;
    private long head = SharedMemory.NO_HEAD;

    /** How many frames the sink has taken past the present one. The rest of the batch is then out of date. */
    private int overtaken;

    /** The data of the last batch's frames. */
    private int held;

    // The present frame's ring and sender, where its inline payload is, the first word of that, and the position after
    // it.
    private int presentRing;
    private int sender;
    private long wordAt;
    private long word;
    private long next;

    RingReader(Mailbox mailbox, int peers) {
        ringOf = new byte[peers];
        memory = mailbox.region();
        library = mailbox.library;
        doorbell = mailbox.doorbell().address;
        inbox = memory.address(Mailbox.ringOffset(0));
    }

    /** Returns the number of frames that it delivered. If there is none, it goes on looking for {@code spinNanos}. */
    int poll(FrameSink sink, int spinNanos) {
        int delivered = 0;
        held = 0;
        for (int found;
                delivered < FRAMES_PER_POLL
                        && (found = readHeaders(sink.framesWanted(), delivered == 0 ? spinNanos : 0)) != 0; ) {
            held = 0;
            overtaken = 0;
            for (int frame = 0; frame < (found & 255) && overtaken == 0; frame++) {
                boolean more = deliver(found >> 8, frame * HEADER_WORDS, sink);
                delivered += 1 + overtaken;
                if (!more) {
                    return release(delivered);
                }
            }
        }
        return release(delivered);
    }

    /** Returns whether the sink wants more. */
    private boolean deliver(int number, int at, FrameSink sink) {
        int kind = (int) headers[at] >>> 16;
        int bytes = (int) headers[at] & 0xffff;
        long payload = locate(number, at);
        boolean more = true;
        if (kind != 0) {
            more = sink.onFrame(sender, kind, headers[at + 1], headers[at + 2], this, payload, bytes);
        } else if (bytes == 0) {
            lanes |= 1L << headers[at + 1];
            ringOf[sender] = (byte) (headers[at + 1] + 1);
        }
        ring = number;
        head = overtaken > 0 ? SharedMemory.NO_HEAD : next;
        held = overtaken > 0 ? 0 : held + bytes;
        return more;
    }

    /** Makes the frame with this header the present one, and returns where its payload is. */
    private long locate(int number, int at) {
        int stamp = (int) (headers[at] >>> 32);
        int data = (int) headers[at + 3];
        presentRing = number;
        sender = (int) (headers[at + 3] >>> 32);
        int space = RingLayout.dataSpace((int) headers[at] & 0xffff);
        long payload = Mailbox.ringOffset(number)
                + (space == 0 ? RingLayout.slotOffset(stamp - 1) + RingLayout.INLINE : RingLayout.dataOffset(data));
        wordAt = space == 0 ? payload : -1;
        word = headers[at + 4];
        next = RingLayout.pair(stamp, data + space);
        return payload;
    }

    private int release(int delivered) {
        if (held > MOST_HELD_BYTES) {
            readHeaders(0, 0);
        }
        return delivered;
    }

    @Override
    public void copyTo(long at, Object base, long offset, long bytes) {
        if (at == wordAt && bytes == Long.BYTES && Memory.isOneWord(base, offset, bytes)) {
            Memory.writeWord(word, base, offset);
        } else {
            memory.copyTo(at, base, offset, bytes);
        }
    }

    /** See {@link Transport#tryTake}. */
    long tryTake(int peer, int kind, long first, Object base, long offset, long room, int spinNanos) {
        int number = ringOf[peer];
        int arrayKind = Memory.nativeKind(base, offset, room);
        if (number == 0 || arrayKind < 0) {
            return -1;
        }
        if (head != SharedMemory.NO_HEAD) {
            readHeaders(0, 0);
        }
        if (!library) {
            return tryTakeInJava(number, kind, first, base, offset, room, spinNanos);
        }
        long address = inbox + number * RingLayout.RING_BYTES;
        boolean oneWord = room == Long.BYTES && Memory.isOneWord(base, offset, room);
        long result =
                SharedMemory.takeFrame(address, kind, first, oneWord ? null : base, arrayKind, offset, room, spinNanos);
        if (result == SharedMemory.UNMET) {
            return -1;
        } else if (oneWord) {
            Memory.writeWord(result, base, offset);
            return room;
        }
        return result;
    }

    private long tryTakeInJava(int number, int kind, long first, Object base, long offset, long room, int spinNanos) {
        for (int spins = spinNanos / NANOS_PER_SPIN; copyHeaders(number, 1) == 0; spins--) {
            if (spins <= 0) {
                return -1;
            }
            Thread.onSpinWait();
        }
        int bytes = (int) headers[0] & 0xffff;
        if ((int) headers[0] >>> 16 != kind || headers[1] != first || headers[2] != bytes || bytes > room) {
            return -1;
        }
        copyTo(locate(number, 0), base, offset, bytes);
        head = next;
        ring = number;
        readHeaders(0, 0);
        return bytes;
    }

    /** See {@link Transport#tryTakePieces}. */
    long tryTakePieces(int kind, Object base, long offset, int room) {
        if (Memory.nativeKind(base, offset, room) < 0) {
            return 0;
        }
        long address = inbox + presentRing * RingLayout.RING_BYTES;
        long taken = library
                ? SharedMemory.takePieces(address, next, sender, kind, base, offset, room, NANOS_FOR_A_PIECE)
                : takePiecesInJava(kind, base, offset, room);
        overtaken = (int) (taken >>> 32);
        return taken;
    }

    private long takePiecesInJava(int kind, Object base, long offset, int room) {
        for (int frames = 0, done = 0; ; frames++) {
            memory.releaseLong(Mailbox.ringOffset(presentRing) + RingLayout.HEAD, next);
            if (done == room || copyHeaders(presentRing, 1) == 0) {
                return RingLayout.pair(frames, done);
            }
            int bytes = (int) headers[0] & 0xffff;
            int found = (int) headers[0] >>> 16 & ~Transport.URGENT;
            if (found != kind || headers[3] >>> 32 != sender || bytes > room - done) {
                return RingLayout.pair(frames, done);
            }
            copyTo(locate(presentRing, 0), base, offset + done, bytes);
            done += bytes;
        }
    }

    /** Not during a poll. */
    boolean hasFrame() {
        return readHeaders(1, 0) != 0;
    }

    /** Whether every frame that a writer has begun in the inbox is delivered. */
    boolean isInboxDrained() {
        return inboxTail() >>> 32 == inboxHead() >>> 32;
    }

    long inboxHead() {
        return ring == 0 && head != SharedMemory.NO_HEAD
                ? head
                : memory.getLong(Mailbox.ringOffset(0) + RingLayout.HEAD);
    }

    long inboxTail() {
        return memory.acquireLong(Mailbox.ringOffset(0) + RingLayout.TAIL);
    }

    boolean linger(long watched, long seen, int spinNanos, int nanos) {
        return SharedMemory.linger(doorbell, inbox, lanes, watched, seen, spinNanos, nanos);
    }

    private int readHeaders(int most, int spinNanos) {
        int found = library
                ? SharedMemory.readHeaders(inbox, lanes, ring, head, headers, most, spinNanos)
                : readHeadersInJava(Math.min(most, FRAMES_PER_BATCH), spinNanos / NANOS_PER_SPIN);
        head = SharedMemory.NO_HEAD;
        return found;
    }

    /** It starts after the last ring, so that a busy peer cannot starve the others. */
    private int readHeadersInJava(int most, int spins) {
        if (head != SharedMemory.NO_HEAD) {
            // Release order keeps the frames' reads from seeing a writer's next lap.
            memory.releaseLong(Mailbox.ringOffset(ring) + RingLayout.HEAD, head);
        }
        int top = Long.SIZE - Long.numberOfLeadingZeros(lanes);
        for (int number = ring, left = spins; ; ) {
            number = number >= top ? 0 : number + 1;
            int frames = number == 0 || (lanes >>> (number - 1) & 1) != 0 ? copyHeaders(number, most) : 0;
            if (frames > 0) {
                return number << 8 | frames;
            } else if (number == ring && left-- <= 0) {
                return 0;
            } else if (number == ring) {
                Thread.onSpinWait();
            }
        }
    }

    private int copyHeaders(int number, int most) {
        long start = Mailbox.ringOffset(number);
        int position = (int) (memory.getLong(start + RingLayout.HEAD) >>> 32);
        for (int frame = 0; frame < most; frame++, position++) {
            long slot = start + RingLayout.slotOffset(position);
            if ((int) (memory.acquireLong(slot) >>> 32) != position + 1) {
                return frame;
            }
            for (int i = 0; i < HEADER_WORDS; i++) {
                headers[frame * HEADER_WORDS + i] = memory.getLong(slot + (long) i * Long.BYTES);
            }
        }
        return most;
    }
}
