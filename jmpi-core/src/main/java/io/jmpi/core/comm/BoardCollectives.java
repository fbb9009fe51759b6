package io.jmpi.core.comm;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.engine.BoardWait;
import io.jmpi.core.engine.CallSignature;
import io.jmpi.core.engine.Context;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Board;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/**
 * The direct shared-memory form of short blocking collectives: every rank posts on a {@link Board}, and reads what it
 * needs from the others. It takes one round, no lock, and no schedule.
 */
final class BoardCollectives {
    private static final long SHORT_FORM = (1L << CallSignature.SHORT_BITS) - 1;

    private final Board board;

    private final BoardWait wait;
    private final int rank;
    private final int size;
    private int round;

    /** The latest round that all ranks are known to have posted. */
    private int postedByAll;

    BoardCollectives(Context context, Board board) {
        this.board = board;

        wait = new BoardWait(context, "a collective", board);
        rank = context.rank();
        size = context.size();
    }

    static boolean serves(Call call) {
        return call.bytes() <= Board.CAPACITY
                && switch (call.collective()) {
                    case BARRIER, BCAST, ALLREDUCE, ALLGATHER -> true;
                    default -> false;
                };
    }

    /** Above a call's short signature go the low bits of its tag, since a round counts only the calls that come here. */
    static long signatureOf(long shortForm, int tag) {
        return ((long) tag << CallSignature.SHORT_BITS | shortForm) & (1L << Board.SIGNATURE_BITS) - 1;
    }

    /** The types are those of {@link io.jmpi.core.engine.Execution#setTypes}. */
    void run(
            Call call,
            long signature,
            int inputType,
            int outputType,
            BufView<?> in,
            BufView<?> into,
            @Nullable Reduction op) {
        Object out = into.base();
        long outOffset = into.offset();
        long wanted = signature | outputType;
        wait.checkHealthy();
        int now = ++round;
        if (now - postedByAll >= Board.DEPTH) {
            awaitAll(now - Board.DEPTH / 2);
        }
        long bytes = call.bytes();
        boolean bcast = call.collective() == Collective.BCAST;
        boolean reads = !bcast || rank != call.root();
        board.post(now, signature | inputType, in.base(), in.offset(), bcast && reads ? 0 : bytes);
        if (!reads) {
            board.announce();
        } else if (bcast) {
            wait.awaitPost(call.root(), now);
            board.announce();
            checkSignature(call.root(), wanted, bytes);
            board.read(call.root(), now, out, outOffset, bytes);
        } else {
            awaitAll(now);
            board.announce();
            for (int member = 0; member < size; member++) {
                checkSignature(member, wanted, bytes);
            }
            try {
                collect(out, outOffset, bytes, op);
            } catch (Throwable e) {
                if (op == null || op.predefined()) {
                    throw e;
                }
                throw new MpiException(
                        ErrorClass.OP, call.collective().label(), rank, -1, "the operator threw " + e, e);
            }
        }
    }

    private void awaitAll(int awaited) {
        for (int member = 0; member < size; member++) {
            if (member != rank) {
                wait.awaitPost(member, awaited);
            }
        }
        postedByAll = awaited;
    }

    /** Every rank combines in rank order, so all get the same bits. */
    private void collect(Object out, long offset, long bytes, @Nullable Reduction op) {
        if (bytes == 0) {
            return;
        }
        board.read(0, round, out, offset, bytes);
        for (int member = 1; member < size; member++) {
            if (op == null) {
                board.read(member, round, out, offset + member * bytes, bytes);
            } else {
                op.apply(out, offset, board.segment(member), board.dataOffset(member, round), out, offset, bytes);
            }
        }
    }

    private void checkSignature(int member, long wanted, long bytes) {
        long posted = board.signature(member, round);
        if (posted != wanted && !CallSignature.fits(posted, wanted, bytes == 0)) {
            throw (posted ^ wanted) >>> CallSignature.SHORT_BITS != 0
                    ? wait.outOfStep(member)
                    : wait.misfit(wanted & SHORT_FORM, member, posted & SHORT_FORM);
        }
    }
}
