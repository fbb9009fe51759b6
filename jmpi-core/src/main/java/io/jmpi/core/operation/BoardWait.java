package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.progress.MemoryWait;
import io.jmpi.core.shm.Board;
import io.jmpi.spi.Failure;

/** Waits until a rank has posted a round on a board. */
public final class BoardWait extends MemoryWait {
    /** About as long as a peer that is on its way takes; after that the engine's wait keeps other traffic moving. */
    private static final int SPINS = 128;

    /** Long enough for a rank that waits to tell its calls, and be answered. */
    private static final long DIAGNOSIS_NANOS = 4 * CallLog.PATIENCE_NANOS;

    private final Context context;
    private final Board board;
    private int member;
    private int round;
    private long seen;
    private boolean outOfStep;

    public BoardWait(Context context, String name, Board board) {
        super(context.engine, context, name);
        this.context = context;
        this.board = board;
    }

    public void awaitPost(int poster, int postedRound) {
        for (int spins = 0; !board.hasPosted(poster, postedRound); spins++) {
            if (spins == SPINS || context.engine.spinNanos() == 0) {
                board.announce();
                awaitLatePost(poster, postedRound);
                return;
            }
            Thread.onSpinWait();
        }
    }

    /** The same for a rank that has spun, and has announced its own post. */
    public void awaitLatePost(int poster, int postedRound) {
        if (!board.hasPosted(poster, postedRound)) {
            member = poster;
            round = postedRound;
            context.engine.run(this);
            context.engine.report(this);
        }
    }

    /** Fails the rank, and returns what to throw. Both are short {@link CallSignature}s. */
    public MpiException misfit(long own, int poster, long theirs) {
        return mistake(CallSignature.misfit(context, own, poster, theirs));
    }

    /**
     * The same for a post that belongs to another call than this rank's. An earlier call went by the board on only one
     * of the two, and their logs tell why.
     */
    public MpiException outOfStep(int poster) {
        member = poster;
        outOfStep = true;
        context.engine.start(this);
        context.engine.await(this, false, DIAGNOSIS_NANOS);
        return mistake(new Failure(
                ErrorClass.OTHER,
                -1,
                "the ranks' collectives differ: ranks " + context.rank() + " and " + poster
                        + " are out of step since an earlier call; jmpiexec --check names it"));
    }

    private MpiException mistake(Failure why) {
        return exception(context.engine.locked(() -> context.engine.failForMistake(why)));
    }

    @Override
    protected boolean isDue() {
        seen = board.head(member, round);
        return !outOfStep && Board.isOfRound(seen, round);
    }

    @Override
    protected long watchedAddress() {
        return board.headAddress(member, round);
    }

    @Override
    protected long watchedValue() {
        return seen;
    }

    @Override
    public int awaitedMember() {
        return member;
    }

    @Override
    public String awaited() {
        return "rank " + awaitedPeer() + " to enter the collective";
    }
}
