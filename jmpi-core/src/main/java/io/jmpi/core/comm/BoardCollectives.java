package io.jmpi.core.comm;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.engine.BoardWait;
import io.jmpi.core.engine.Context;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Board;
import org.jspecify.annotations.Nullable;

/**
 * The direct shared-memory form of short blocking collectives: every rank posts on a {@link Board}, and reads what it
 * needs from the others. It takes one round, no lock, and no schedule.
 */
final class BoardCollectives {
    private final Board board;
    private final Arguments check;
    private final BoardWait wait;
    private final int rank;
    private final int size;
    private int round;

    /** The latest round that all ranks are known to have posted. */
    private int postedByAll;

    BoardCollectives(Context context, Arguments check, Board board) {
        this.board = board;
        this.check = check;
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

    /** Equal on ranks that agree on the call, in any JVM. */
    static int signature(Call call) {
        return (call.collective().label().hashCode() * 31 + call.root()) * 257 + (int) call.bytes();
    }

    void run(Call call, int signature, Object in, long inOffset, Object out, long outOffset, @Nullable Reduction op) {
        wait.checkHealthy();
        int now = ++round;
        if (now - postedByAll >= Board.DEPTH) {
            awaitAll(now - Board.DEPTH / 2);
        }
        long bytes = call.bytes();
        boolean bcast = call.collective() == Collective.BCAST;
        boolean reads = !bcast || rank != call.root();
        board.post(now, signature, in, inOffset, bcast && reads ? 0 : bytes);
        if (!reads) {
            board.announce();
        } else if (bcast) {
            wait.awaitPost(call.root(), now);
            board.announce();
            checkSignature(call, call.root(), signature);
            board.read(call.root(), now, out, outOffset, bytes);
        } else {
            awaitAll(now);
            board.announce();
            for (int member = 0; member < size; member++) {
                checkSignature(call, member, signature);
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

    private void checkSignature(Call call, int member, int signature) {
        if (board.signature(member, round) != signature) {
            throw check.error(
                    ErrorClass.COUNT,
                    call.collective().label(),
                    "rank " + member + " called another collective, or passed another count or root");
        }
    }
}
