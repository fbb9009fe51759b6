package io.jmpi.core.shm;

/**
 * The layout of one rank's part of a {@link Board}. Only that rank writes it, and it is all zero at first.
 *
 * <pre>
 * sheet: | owner | read | cursor | spare | DEPTH slots | four quarters of data |
 * slot:  0 round | 8 signature | 16 the data, if a whole call has no more than fits; or else 16 position | 24 amount
 * </pre>
 *
 * <p>A post has the slot of its round, whose number is stored last, with release order. Longer data lies at a position within one
 * quarter. A rank stores a round in <em>read</em>, with release order, once it needs no post up to that one any more. A slot or a
 * quarter is reused when all ranks have read what it held. The JNI library's boards.c has the same layout.
 */
public final class Sheet {
    public static final int DEPTH = 32;
    public static final int QUARTERS = 4;
    public static final int INLINE_BYTES = 48;

    /** The longest post on a wide sheet, and on a narrow one. */
    static final int WIDE_POST_BYTES = 64 << 10;

    static final int NARROW_POST_BYTES = 2 << 10; // planners count on it

    /** A number that names the sheet's use, or 0 once the rank has done with that. */
    static final long OWNER = 0;

    public static final long READ = 128;

    // The cursor lets the JNI library and its twin take turns. Peers read only AWAITED_MEMBER, to wake no dozer in
    // vain.
    // This much outlasts a call:
    public static final long ROUND = 256;
    public static final long READ_BY_ALL = 264;
    public static final long NEXT_POSITION = 272;
    /** For each quarter, the last round that has data there. */
    public static final long LAST_ROUNDS = 280;

    // The present call: where it stands, the signature of its posts, and the position of its open draft or -1.
    public static final long MOVE = 312;
    public static final long PIECE = 320;
    public static final long PIECES = 328;
    public static final long OWN_SIGNATURE = 336;
    public static final long DRAFT = 344;

    // Why it has stopped, and an output of one word.
    public static final long STATE = 352;
    public static final long AWAITED_MEMBER = 360;
    public static final long AWAITED_ROUND = 368;
    public static final long WORD = 376;
    public static final long INLINE_DRAFT = 384;

    /** For whoever owns the communicator. All ranks may write there. */
    static final long SPARE = 1024;

    static final long SPARE_BYTES = 1024;

    public static final long SIGNATURE = 8;
    public static final long INLINE = 16;
    public static final long POSITION = 16;
    public static final long AMOUNT = 24;

    private static final long FIRST_SLOT = 2048;
    public static final long DATA = FIRST_SLOT + (long) DEPTH * RingLayout.LINE;

    private Sheet() {}

    public static long slot(long round) {
        return FIRST_SLOT + (round & (DEPTH - 1)) * RingLayout.LINE;
    }

    static int postBytes(boolean wide) {
        return wide ? WIDE_POST_BYTES : NARROW_POST_BYTES;
    }

    static long bytes(boolean wide) {
        return DATA + (long) QUARTERS * postBytes(wide);
    }

    /** A sheet's number says where it lies in its owner's mailbox, and whether it is wide. */
    static int number(long offset, boolean wide) {
        return (int) (offset / DATA) << 1 | (wide ? 1 : 0);
    }

    static long offsetOf(int number) {
        return (number >> 1) * DATA;
    }

    static boolean isWide(int number) {
        return (number & 1) != 0;
    }
}
