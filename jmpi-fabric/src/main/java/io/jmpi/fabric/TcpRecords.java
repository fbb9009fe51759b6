package io.jmpi.fabric;

/**
 * What a stream between two ranks consists of. Each record follows a word in the host's byte order:
 *
 * <pre>| length (28 bits) | kind (4) | the low bits of how much of the opposite stream its sender had received (32) |</pre>
 */
final class TcpRecords {
    static final int HEADER_BYTES = Long.BYTES;

    static final int PACKET = 0;

    /** Asks for registered memory, by three words: its key, an offset and a length. Requests are answered in order. */
    static final int REQUEST = 1;

    /** The next bytes of the answer to the oldest open request. */
    static final int PIECE = 2;

    static final int REQUEST_BYTES = 3 * Long.BYTES;

    /** Packets go between the pieces. They wait for about this much in a socket's buffer anyway. */
    static final int LONGEST_PIECE = 4 << 20;

    private static final int LENGTH_BITS = 28;

    private TcpRecords() {}

    static long header(int kind, int length, long received) {
        return received << Integer.SIZE | (long) kind << LENGTH_BITS | length;
    }

    static int lengthOf(long header) {
        return (int) header & (1 << LENGTH_BITS) - 1;
    }

    static int kindOf(long header) {
        return (int) header >>> LENGTH_BITS;
    }

    static int acknowledgementOf(long header) {
        return (int) (header >>> Integer.SIZE);
    }
}
