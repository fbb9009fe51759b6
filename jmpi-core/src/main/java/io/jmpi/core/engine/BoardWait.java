package io.jmpi.core.engine;

import io.jmpi.core.shm.Board;

/** Waits until a rank has posted a round on a board. It can be run any number of times. */
public final class BoardWait extends Operation {
    /** About as long as a peer that is on its way takes; after that the engine's wait keeps other traffic moving. */
    private static final int SPINS = 48;

    private final Board board;
    int member;
    private int round;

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

    @Override
    void begin() {
        reset();
        context.engine.progress.boardWaits.add(this);
    }

    boolean isDue() {
        return board.hasPosted(member, round);
    }
}
