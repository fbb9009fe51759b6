package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.shm.Board;

/** Waits until a rank has posted a round on a board. */
public final class BoardWait extends MemoryWait {
    /** About as long as a peer that is on its way takes; after that the engine's wait keeps other traffic moving. */
    private static final int SPINS = 48;

    /** Long enough for a rank that waits to tell its calls, and be answered. */
    private static final long DIAGNOSIS_NANOS = 4 * CallComparison.PATIENCE_NANOS;

    private final Board board;
    int member;
    private int round;
    private boolean outOfStep;

    public BoardWait(Context context, String name, Board board) {
        super(context, name);
        this.board = board;
    }

    /** Throws if the job has failed or the session is closed. It takes no lock, and so may notice late. */
    public void checkHealthy() {
        context.engine.checkHealthy(this);
    }

    public void awaitPost(int poster, int postedRound) {
        for (int spins = 0; !board.hasPosted(poster, postedRound); spins++) {
            if (spins == SPINS || context.engine.waiter.isCrowded()) {
                member = poster;
                round = postedRound;
                board.announce();
                context.engine.run(this);
                return;
            }
            Thread.onSpinWait();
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
        context.engine.await(context.engine.start(this), false, DIAGNOSIS_NANOS);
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
        return !outOfStep && board.hasPosted(member, round);
    }

    @Override
    int awaitedPeer() {
        return context.peerOf(member);
    }

    @Override
    protected String awaited() {
        return "rank " + awaitedPeer() + " to enter the collective";
    }
}
