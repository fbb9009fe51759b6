package io.jmpi.trace;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a rank's trace file: {@link #MAGIC}, one byte of {@link #VERSION}, and then records until a zero byte or
 * the end. A record is its kind, its fields, and a check byte. A field is a signed number in zigzag LEB128, or a text:
 * its length and its UTF-8 bytes.
 *
 * <p>A call is a record that begins it, and later an {@link #END} of the same thread. Both start with the thread and
 * the nanoseconds since that thread's last record. A beginning goes on with its name, its mode and its request. A
 * message is a peer and, unless that is {@link #NOBODY}, a tag and bytes.
 *
 * <p>Format 2 differs only in {@link #lineNanos}. Format 1 has no phases, lines and parts.
 */
public final class TraceFormat {
    public static final String MAGIC = "jmpitrace\n";
    public static final int VERSION = 3;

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

    /** Flags, the source line (a name) if they have {@link #HAS_LINE}, the request that a wait has ended, the message received. */
    public static final int END = 8;

    /** The rank has left its job: nanoseconds since the header's second time. Always last. */
    public static final int FINISHED = 9;

    /** As {@link #FINISHED}, for a file that has reached its limit, or whose disk is full. */
    public static final int STOPPED = 10;

    /** The job's ranks outnumber their cores, which changes the choice of collectives. It has no fields. */
    public static final int CROWDED = 11;

    /** Thread and time as in a call; then the name of the thread's phase from now on, or {@link #NO_PHASE}. Between calls only. */
    public static final int PHASE = 12;

    public static final int NO_PHASE = -1;

    // Modes.
    public static final int BLOCKING = 0;
    public static final int NONBLOCKING = 1;
    public static final int PERSISTENT = 2;

    // Added to a mode, if the call is one of those that jmpi makes for a call of the program's. It then has that one's
    // name.
    public static final int FIRST_PART = 4;
    public static final int LATER_PART = 8;

    // The flags of END.
    public static final int THREW = 1;
    public static final int CANCELLED = 2;
    public static final int HAS_LINE = 4;

    public static final int NOBODY = -2;

    public static final int MOST_TEXT_BYTES = 1024;

    private static final long LEAST_LINE_NANOS = 1_000_000;
    private static final long MOST_LINE_NANOS = 10_000_000;

    private static final String PREFIX = "rank-";
    private static final String SUFFIX = ".jmpitrace";

    private TraceFormat() {}

    public static Path fileOf(Path folder, int rank) {
        return folder.resolve(PREFIX + rank + SUFFIX);
    }

    public static boolean isFileName(String name) {
        return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
    }

    /** Says that the folder is in use, or else returns null. */
    public static @Nullable String obstacleIn(Path folder) {
        for (String file : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
            if (isFileName(file)) {
                return folder + " holds a trace already; remove it, or name another folder";
            }
        }
        return null;
    }

    /**
     * A call has its line if it took this long, together with the computation since the thread's last call. A shorter one has it
     * with a chance in proportion, since finding a line takes tens of microseconds. The time is a fifth of the trace's length
     * at the call's end, within bounds: a short job needs dense samples, and a long one pays for each. In format 2 it is
     * always the lower bound.
     */
    public static long lineNanos(int version, long sinceStartNanos) {
        return version < 3 ? LEAST_LINE_NANOS : Math.clamp(sinceStartNanos / 5, LEAST_LINE_NANOS, MOST_LINE_NANOS);
    }

    /** Takes the next byte of a record into its check, which starts as 0. Any change of one byte changes the result. */
    public static byte check(byte sofar, int next) {
        return (byte) (sofar * 37 + next);
    }
}
