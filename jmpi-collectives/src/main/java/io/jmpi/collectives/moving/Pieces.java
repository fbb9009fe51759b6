package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.Split;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Slice;

/** Cuts the data of a pipelined broadcast into pieces of the size that the settings give, or else of a good size. */
final class Pieces {
    /** Long enough to use a link well, and short enough that no hop holds the data up for long. */
    private static final long SHORT_PIECE_BYTES = 32 << 10;

    /** α / β: about as many bytes as move in the time of one handshake. */
    private static final double HANDSHAKE_BYTES = 32 << 10;

    private Pieces() {}

    /** For a stream, in which a piece costs next to nothing to start, so that short ones fill the pipeline soonest. */
    static Split streamed(Call call, Tuning tuning) {
        return cut(call, tuning, SHORT_PIECE_BYTES);
    }

    /** The pieces that make (delay + k)(α + nβ / k) least. With no delay there is nothing to gain by cutting. */
    static Split balanced(Call call, Tuning tuning, int delay) {
        long best = delay <= 0 ? call.bytes() : (long) Math.sqrt(HANDSHAKE_BYTES * (double) call.bytes() / delay);
        return cut(call, tuning, Math.max(best, SHORT_PIECE_BYTES));
    }

    private static Split cut(Call call, Tuning tuning, long automaticBytes) {
        long bytes = tuning.pieceBytes() > 0 ? tuning.pieceBytes() : automaticBytes;
        return Split.intoPieces(Slice.output(0, call.count()), bytes / call.elementBytes());
    }
}
