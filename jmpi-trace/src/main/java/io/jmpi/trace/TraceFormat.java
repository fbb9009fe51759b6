package io.jmpi.trace;

import java.nio.file.Path;

/**
 * The layout of a rank's trace file: {@link #MAGIC}, one byte of {@link #VERSION}, and then records until a zero byte or
 * the end. A record is its kind, its fields, and a check byte. A field is a signed number in zigzag LEB128, or a text:
 * its length and its UTF-8 bytes.
 *
 * <p>A call is a record that begins it, and later an {@link #END} of the same thread. Both start with the thread and
 * the nanoseconds since that thread's last record. A beginning goes on with its name, its mode and its request. A
 * message is a peer and, unless that is {@link #NOBODY}, a tag and bytes.
 */
public final class TraceFormat {
    public static final String MAGIC = "jmpitrace\n";
    public static final int VERSION = 1;

    /** Job, rank, ranks, host number, the wall clock before and after a collective call, host name. Always first. */
    public static final int HEADER = 1;

    /** A text. Names are numbered from 0, in the order of these records. */
    public static final int NAME = 2;

    /** A key that is equal on all members, a count, and the members. Numbered like names; the world is first. */
    public static final int COMMUNICATOR = 3;

    /** Communicator, whether synchronous, the message sent, the message posted for. */
    public static final int POINT_TO_POINT = 4;

    /** Communicator, operation (a name), root, bytes, element size, whether commutative, two counted lists of bytes. */
    public static final int COLLECTIVE = 5;

    public static final int WAIT = 6;
    public static final int OTHER = 7;

    /** Flags, the request that a wait has ended, the message received. */
    public static final int END = 8;

    /** The rank has left its job: nanoseconds since the header's second time. Always last. */
    public static final int FINISHED = 9;

    /** As {@link #FINISHED}, for a file that has reached its limit, or whose disk is full. */
    public static final int STOPPED = 10;

    /** The job's ranks outnumber their cores, which changes the choice of collectives. It has no fields. */
    public static final int CROWDED = 11;

    // Modes.
    public static final int BLOCKING = 0;
    public static final int NONBLOCKING = 1;
    public static final int PERSISTENT = 2;

    // The flags of END.
    public static final int THREW = 1;
    public static final int CANCELLED = 2;

    public static final int NOBODY = -2;

    public static final int MOST_TEXT_BYTES = 1024;

    private static final String PREFIX = "rank-";
    private static final String SUFFIX = ".jmpitrace";

    private TraceFormat() {}

    public static Path fileOf(Path folder, int rank) {
        return folder.resolve(PREFIX + rank + SUFFIX);
    }

    public static boolean isFileName(String name) {
        return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
    }

    /** Takes the next byte of a record into its check, which starts as 0. Any change of one byte changes the result. */
    public static byte check(byte sofar, int next) {
        return (byte) (sofar * 37 + next);
    }
}
