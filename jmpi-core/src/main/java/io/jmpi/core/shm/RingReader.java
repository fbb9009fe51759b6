package io.jmpi.core.shm;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.memory.Region;
import io.jmpi.core.transport.FrameSink;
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

    private final Region memory;
    private final boolean library;
    private final long inbox;
    private final long[] headers = new long[FRAMES_PER_BATCH * HEADER_WORDS];

    /** A bit for each open lane. */
    private long lanes;

    // The ring that was read last, and its position after the frames that are delivered.
    private int ring;
    private long head;

    /** The data of the last batch's frames. */
    private int held;

    // Where the present frame's inline payload is, and its first word.
    private long wordAt;
    private long word;

    RingReader(Mailbox mailbox) {
        memory = mailbox.region();
        library = mailbox.library;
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
            for (int frame = 0; frame < (found & 255); frame++) {
                delivered++;
                if (!deliver(found >> 8, frame * HEADER_WORDS, sink)) {
                    return release(delivered);
                }
            }
        }
        return release(delivered);
    }

    /** Returns whether the sink wants more. RingLayout's arithmetic is spelt out, since a call costs a cold job more than this. */
    private boolean deliver(int number, int at, FrameSink sink) {
        long stamped = headers[at];
        long origin = headers[at + 3];
        int kind = (int) stamped >>> 16;
        int bytes = (int) stamped & 0xffff;
        int space = bytes <= RingLayout.INLINE_BYTES ? 0 : (bytes + RingLayout.LINE - 1) & -RingLayout.LINE;
        long start = Mailbox.INBOX + number * RingLayout.RING_BYTES;
        long payload = space == 0
                ? RingLayout.FIRST_SLOT
                        + RingLayout.INLINE
                        + (((stamped >>> 32) - 1) & (RingLayout.SLOTS - 1)) * RingLayout.LINE
                : RingLayout.DATA + (origin & (RingLayout.DATA_BYTES - 1));
        boolean more = true;
        if (kind != 0) {
            wordAt = space == 0 ? start + payload : -1;
            word = headers[at + 4];
            more = sink.onFrame(
                    (int) (origin >>> 32), kind, headers[at + 1], headers[at + 2], this, start + payload, bytes);
        } else if (bytes == 0) {
            lanes |= 1L << headers[at + 1];
        }
        ring = number;
        head = (stamped & -1L << 32) | ((origin + space) & 0xffff_ffffL);
        held += space;
        return more;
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

    /** Not during a poll. */
    boolean hasFrame() {
        return readHeaders(1, 0) != 0;
    }

    /** Whether every frame that a writer has begun in the inbox is delivered. */
    boolean isInboxDrained() {
        long start = Mailbox.ringOffset(0);
        long read = ring == 0 ? head : memory.getLong(start + RingLayout.HEAD);
        return memory.acquireLong(start + RingLayout.TAIL) >>> 32 == read >>> 32;
    }

    boolean linger(long watched, long seen, int spinNanos, int nanos) {
        return SharedMemory.linger(inbox, lanes, watched, seen, spinNanos, nanos);
    }

    private int readHeaders(int most, int spinNanos) {
        return library
                ? SharedMemory.readHeaders(inbox, lanes, ring, head, headers, most, spinNanos)
                : readHeadersInJava(Math.min(most, FRAMES_PER_BATCH), spinNanos / NANOS_PER_SPIN);
    }

    /** It starts after the last ring, so that a busy peer cannot starve the others. */
    private int readHeadersInJava(int most, int spins) {
        if (memory.getLong(Mailbox.ringOffset(ring) + RingLayout.HEAD) != head) {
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
