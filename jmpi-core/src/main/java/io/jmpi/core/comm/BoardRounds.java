package io.jmpi.core.comm;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.BoardWait;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Context;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.shm.Board;
import io.jmpi.jni.SharedMemory;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/** One communicator's rounds on its {@link Board}, for the thread that is in a collective. */
final class BoardRounds {
    private static final long SHORT_FORM = (1L << CallSignature.SHORT_BITS) - 1;

    final Context context;

    private final Board board;
    private final BoardWait wait;
    private final int rank;
    private final int size;
    private int round;

    /** The latest round that all ranks are known to have posted. */
    private int postedByAll;

    BoardRounds(Context context, Board board) {
        this.context = context;
        this.board = board;
        wait = new BoardWait(context, "a collective", board);
        rank = context.rank();
        size = context.size();
    }

    boolean meets() {
        return board.meets();
    }

    private void nextRound() {
        context.engine.health.require(wait);
        if (++round - postedByAll >= Board.DEPTH) {
            awaitAll(round - Board.DEPTH / 2);
        }
    }

    /** A round in one call of the JNI library, unless a rank is late or its signature differs. Both arrays are of the kind. */
    void meet(BoardCall call, long signature, int kind, Object in, long inOffset, Object out, long outOffset) {
        nextRound();
        int bytes = call.bytes;
        boolean word = call.how != SharedMemory.CONCATENATE && Memory.isOneWord(in, inOffset, bytes);
        Object from = word || bytes == 0 ? null : in;
        Object into = from == null ? null : out;
        long data = word ? Memory.readWord(in, inOffset) : inOffset;
        int spinNanos = context.engine.spinNanos();
        long result = board.meet(round, signature, call.how, kind, bytes, from, data, into, outOffset, spinNanos);
        if (result == SharedMemory.UNMET) {
            result = meetLate(call, signature, kind, into, outOffset);
            if (result == SharedMemory.UNMET) {
                collect(call, signature, out, outOffset);
                word = false;
            }
        }
        if (word && call.source != rank) {
            Memory.writeWord(result, out, outOffset);
        }
        postedByAll = call.source < 0 ? round : postedByAll;
    }

    private long meetLate(BoardCall call, long signature, int kind, @Nullable Object out, long outOffset) {
        for (int member = 0; member < size; member++) {
            if (call.source < 0 || call.source == member) {
                wait.awaitLatePost(member, round);
            }
        }
        return board.meet(round, signature, call.how, kind, call.bytes, null, 0, out, outOffset, -1);
    }

    /** The twin of {@link #meet}, for any buffers. */
    void meetInJava(BoardCall call, long given, long wanted, BufView<?> in, BufView<?> out) {
        nextRound();
        board.post(round, given, in.base(), in.offset(), call.source < 0 || call.source == rank ? call.bytes : 0);
        if (call.source < 0) {
            awaitAll(round);
        } else if (call.source != rank) {
            wait.awaitPost(call.source, round);
        }
        board.announce();
        collect(call, wanted, out.base(), out.offset());
    }

    private void awaitAll(int awaited) {
        for (int member = 0; member < size; member++) {
            if (member != rank) {
                wait.awaitPost(member, awaited);
            }
        }
        postedByAll = awaited;
    }

    private void collect(BoardCall call, long wanted, Object out, long offset) {
        if (call.source < 0) {
            for (int member = 0; member < size; member++) {
                checkSignature(member, wanted, call.bytes);
            }
            collectAll(call, out, offset);
        } else if (call.source != rank) {
            checkSignature(call.source, wanted, call.bytes);
            board.read(call.source, round, out, offset, call.bytes);
        }
    }

    /** Every rank combines in rank order, so all get the same bits. */
    private void collectAll(BoardCall call, Object out, long offset) {
        long bytes = call.bytes;
        Reduction op = call.reduction;
        for (int member = 0; member < size && bytes > 0; member++) {
            if (member == 0 || op == null) {
                board.read(member, round, out, offset + member * bytes, bytes);
                continue;
            }
            try {
                op.apply(out, offset, board.segment(member), board.dataOffset(member, round), out, offset, bytes);
            } catch (Throwable e) {
                if (op.predefined()) {
                    throw e;
                }
                throw new MpiException(ErrorClass.OP, call.terms.name(), rank, -1, "the operator threw " + e, e);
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
