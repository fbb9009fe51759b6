package io.jmpi.core.protocol;

import io.jmpi.core.transport.Transport;

/**
 * The frames that ranks exchange. A kind holds the frame type in bits 0 to 3, {@link #READY} and {@link
 * Transport#URGENT}.
 *
 * <p>Every message has a signature: one of {@link MessageTypes}, or in a collective a short {@link CallSignature}. An eager
 * one has its low bits in the rest of the kind, and its high bits above the length in the second word.
 */
final class Frames {
    /** A message that does not wait for its receive: envelope, total bytes; the first piece. Costs credit. */
    static final int EAGER = 1;
    /** The next piece of the peer's last eager message. */
    static final int MORE = 2;
    /** A message that waits for its receive: envelope, total bytes; its id and signature, then address and key if it is exposed. */
    static final int ANNOUNCE = 3;
    /** The announced message with this id is matched, or has a loan: send it in frames. */
    static final int CLEAR = 4;
    /** The next piece of the oldest cleared message. */
    static final int DATA = 5;
    /** The announced message with this id is received; second is 0, or else {@link #FAILED} or {@link #REVOKED}. */
    static final int DONE = 6;
    /** The sender's memory was freed, so the rest is not coming. First is MORE or DATA. */
    static final int BROKEN = 7;
    /** Returns this much credit. */
    static final int CREDIT = 8;
    /** Withdraws the announced message with this id, unless it is matched. */
    static final int CANCEL = 9;
    /** The message with this id was withdrawn. */
    static final int CANCELLED = 10;

    /** The next piece of one of the {@link Notes}: subject, total bytes. */
    static final int NOTE = 11;

    /** The sender is leaving, and withdraws all that it has announced. Each is answered as a CANCEL is. */
    static final int WITHDRAW_ALL = 12;

    /** Asks for up to this much credit back. */
    static final int RECALL = 13;

    /** Answers that: gives up this much. */
    static final int RETURN = 14;

    static final long FAILED = 1;
    static final long REVOKED = 2;

    /** Set in the kind of an EAGER frame whose receive is known to be posted, and which costs no credit. */
    static final int READY = 1 << 14;

    /** Set in the kind of an ANNOUNCE frame that has the message's data behind its id and signature. It costs credit. */
    static final int CARRYING = 1 << 4;

    /** Set in the kind of an ANNOUNCE frame whose message lacks only credit to be eager. It asks for that, and for a loan. */
    static final int ASKING = 1 << 5;

    static final int MOST_CARRIED_BYTES = 4080;
    static final long LONGEST_EAGER_BYTES = 1 << 30;

    static final int TYPE_MASK = 15;
    static final int PLAIN_ANNOUNCEMENT_BYTES = 16;
    static final int EXPOSED_ANNOUNCEMENT_BYTES = 32;

    private static final int SIGNATURE_BITS_IN_KIND = 10;
    private static final int EAGER_LENGTH_BITS = 31;

    /** What keeping an unexpected message costs beyond its data. */
    static final int MESSAGE_OVERHEAD = 256;

    private Frames() {}

    static int eagerKind(long signature) {
        return EAGER | ((int) signature & ((1 << SIGNATURE_BITS_IN_KIND) - 1)) << 4;
    }

    static long eagerSecond(long signature, long bytes) {
        return signature >>> SIGNATURE_BITS_IN_KIND << EAGER_LENGTH_BITS | bytes;
    }

    static int frameType(int kind) {
        return kind & TYPE_MASK;
    }

    static long eagerSignature(int kind, long second) {
        return second >>> EAGER_LENGTH_BITS << SIGNATURE_BITS_IN_KIND
                | (kind >> 4 & ((1 << SIGNATURE_BITS_IN_KIND) - 1));
    }

    static long eagerBytes(long second) {
        return second & ((1L << EAGER_LENGTH_BITS) - 1);
    }

    static long creditFor(long bytes) {
        return bytes + MESSAGE_OVERHEAD;
    }
}
