package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.core.progress.MemoryWait;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Sheet;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/** Waits until a member of a board has posted a round, or has read one. */
public final class BoardWait extends MemoryWait {
    /** Long enough for a rank that waits to tell its calls, and be answered. */
    private static final long DIAGNOSIS_NANOS = 3 * CallLog.PATIENCE_NANOS;

    /** The name of the call that waits. */
    String call = "";

    private final Context context;
    private final Board board;
    private int member;
    private int rank;
    private long word;
    private long round;
    private long seen;
    private boolean nudges;
    private @Nullable Failure mistake;
    private long mistakeDue;

    BoardWait(Context context, Board board) {
        super(context.engine, context, "a collective");
        this.context = context;
        this.board = board;
    }

    /** Until that word of the member's sheet has reached the round. */
    void aim(int awaitedMember, int itsRank, long awaitedWord, long awaitedRound) {
        member = awaitedMember;
        rank = itsRank;
        word = awaitedWord;
        round = awaitedRound;
        nudges = word == Sheet.READ;
    }
    /**
     * Makes it fail the rank, for the member's post of this round. If that is of another call, the ranks first get time to compare
     * their logs, which tells more. That time does not start again if the wait is given up meanwhile.
     */
    void failForMisfit(int poster, int itsRank, long wanted) {
        if (mistake != null) {
            return;
        }
        rank = itsRank;
        mistakeDue = context.engine.scheduler.nanoTime();
        long present = board.load(board.rank, Sheet.ROUND);
        long posted = board.load(poster, Sheet.slot(present) + Sheet.SIGNATURE);
        if (board.load(poster, Sheet.slot(present)) == present && BoardProgram.haveOneTag(posted, wanted)) {
            mistake =
                    CallSignature.misfit(context, BoardProgram.shortForm(wanted), rank, BoardProgram.shortForm(posted));
        } else {
            String detail = "the ranks' collectives differ: ranks " + context.rank() + " and " + rank
                    + " are out of step since an earlier call, which jmpiexec --check names, or have different settings";
            mistake = new Failure(ErrorClass.OTHER, -1, detail);
            mistakeDue += DIAGNOSIS_NANOS;
        }
    }

    @Override
    protected boolean isDue() {
        if (mistake != null) {
            if (context.engine.scheduler.nanoTime() - mistakeDue >= 0) {
                fail(context.engine.failForMistake(mistake));
            }
            return failure() != null;
        }
        seen = board.load(member, word);
        if (seen < round && nudges) {
            nudges = false;
            board.sleepers.disturb(member); // it may have left a call that only reads for its next wait
        }
        return seen >= round;
    }

    @Override
    protected @Nullable Failure whyBarred() {
        return context.whyNoCalls();
    }

    @Override
    protected long watchedAddress() {
        return mistake != null ? 0 : board.sheet(member).address(word);
    }

    @Override
    protected long watchedValue() {
        return seen;
    }

    @Override
    public int awaitedMember() {
        return rank;
    }

    @Override
    public String awaited() {
        return "rank " + awaitedPeer() + " to do its part of " + call;
    }
}
