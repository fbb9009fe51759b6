package io.jmpi.core.shm;

/**
 * A ring of frames: one cache line for each, and a second circular area for payloads that do not fit that line. A slot
 * never holds anything but a header, so its stamp tells a new frame from an old one and nobody has to clear it.
 *
 * <pre>
 * ring:  | tail | head | SLOTS slots | DATA_BYTES of payloads |
 * slot:  0 stamp:32 kind:16 bytes:16 | 8 first | 16 second | 24 sender:32 data position:32 | 32 inline payload
 * </pre>
 *
 * <p>A position counts slots in its upper half and payload bytes in its lower; each half wraps on its own. A frame's
 * stamp is its slot position plus one, and is stored last, with release order. The JNI library's rings.c has the same layout.
 */
final class RingLayout {
    static final int LINE = 64;
    static final int SLOTS = 512;
    static final int DATA_BYTES = 256 << 10;

    /** The writers' position. 128 bytes from the head: lines are fetched in pairs. */
    static final long TAIL = 0;
    /** The head that a lane's writer has last read. */
    static final long KNOWN_HEAD = 8;

    /** The reader's position. Writers read it only when the ring looks full. */
    static final long HEAD = 128;

    static final long FIRST_SLOT = 256;
    static final long DATA = FIRST_SLOT + (long) SLOTS * LINE;
    static final long RING_BYTES = DATA + DATA_BYTES;

    static final long FIRST = 8;
    static final long SECOND = 16;
    static final long ORIGIN = 24;
    static final long INLINE = 32;
    static final int INLINE_BYTES = 32;

    private RingLayout() {}

    static long pair(int upper, int lower) {
        return (long) upper << 32 | Integer.toUnsignedLong(lower);
    }

    static long slotOffset(int slot) {
        return FIRST_SLOT + (long) (slot & (SLOTS - 1)) * LINE;
    }

    static long dataOffset(int position) {
        return DATA + (position & (DATA_BYTES - 1));
    }

    /** The space that a payload takes in the data area. */
    static int dataSpace(int bytes) {
        return bytes <= INLINE_BYTES ? 0 : (bytes + LINE - 1) & -LINE;
    }
}
