package io.jmpi.jni;

import org.jspecify.annotations.Nullable;

/**
 * Collectives on a board, in one call. {@code io.jmpi.core.shm.Sheet} explains the layout, and {@code
 * io.jmpi.core.operation.BoardInterpreter} is the twin. Only once {@link Jni#unavailable} has returned null.
 */
public final class Boards {
    // An operator is one of these times 16, plus a kind of ArrayAccess from INT on. The last three are for integers.
    public static final int SUM = 0;
    public static final int PRODUCT = 1;
    public static final int MINIMUM = 2;
    public static final int MAXIMUM = 3;
    public static final int AND = 4;
    public static final int OR = 5;
    public static final int XOR = 6;

    /** Added to an operator: the input lies in the output's array. */
    public static final int ONE_ARRAY = 1 << 8;

    /** In place of the given signature: go on where the sheet's cursor stands. */
    public static final long RESUME = -1;

    private Boards() {}

    /**
     * Runs a program as far as it can, and wakes the ranks that sleep. Returns {@link SharedMemory#UNMET} unless it has finished;
     * the cursor then says why. No range is checked.
     *
     * @param board its size, this rank, its longest post, this rank's inbox and lanes, and then the addresses of each member's sheet
     *     and doorbell
     * @param given the signature of this rank's posts. It is the wanted one, or that without its type
     * @param in if null, {@code inOffset} is the input, of 0 or 8 bytes. An array needs {@link Jni#pinsBriefly}
     * @param out likewise; the output is then returned, and is in the cursor too
     * @param lingerNanos how long each wait goes on after it has spun, unless a frame comes
     */
    public static native long run(
            long board,
            long program,
            long given,
            long wanted,
            int operator,
            @Nullable Object in,
            long inOffset,
            @Nullable Object out,
            long outOffset,
            long scratch,
            int spinNanos,
            int lingerNanos);

    /** One wait of {@link #run}: returns whether the long at the address has reached the round. If it must wait, it wakes others. */
    public static native boolean await(long board, long address, long round, int spinNanos, int lingerNanos);
}
