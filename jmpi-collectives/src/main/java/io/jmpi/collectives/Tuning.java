package io.jmpi.collectives;

/**
 * The parameters of the algorithms, which must be the same on all ranks.
 *
 * @param pieceBytes the piece size of pipelined algorithms, or 0 to let each choose
 * @param radix of k-nomial trees; at least 2
 */
public record Tuning(long pieceBytes, int radix) {
    public static final Tuning DEFAULT = new Tuning(0, 4);
}
