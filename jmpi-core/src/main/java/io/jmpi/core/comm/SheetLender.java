package io.jmpi.core.comm;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Context;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Host;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Lends a rank's board sheets to its communicators, and takes them back.
 *
 * <p>Closing is local, so peers may still read a closed communicator's sheet. To learn that they have stopped costs no
 * message: whenever ranks make a communicator, each tells which of its own sheets belong to open ones. A sheet is free
 * once every member has shown its own sheet of that communicator as closed.
 */
public final class SheetLender {
    private final Host host;
    private final BitSet free = new BitSet();
    private final Map<Board, Loan> loans = new HashMap<>();

    /** A bit for each sheet that has been taken and not closed. */
    private int open;

    /** {@code readers} has the members, by world rank, that are not known to have closed the communicator. */
    private record Loan(Board board, int sheet, Map<Integer, Reader> readers) {}

    private record Reader(int contextId, int sheet) {}

    public SheetLender(Host host) {
        this.host = host;
    }

    /** A blank sheet, or -1. Take it before the id of its context. */
    synchronized int take() {
        int sheet = free.isEmpty() ? host.takeSheet() : free.nextSetBit(0);
        if (sheet >= 0) {
            free.clear(sheet);
            open |= 1 << sheet;
        }
        return sheet;
    }

    /** Ask after taking the id that is reported with it. */
    synchronized int open() {
        return open;
    }

    /** Records what became of this rank's sheet among {@code sheets}. */
    synchronized void lend(Membership membership, int[] sheets) {
        Context context = membership.context();
        int own = sheets[context.rank()];
        Board board = membership.board();
        if (board == null) {
            if (own >= 0) {
                open &= ~(1 << own);
                free.set(own);
            }
            return;
        }
        Map<Integer, Reader> readers = new HashMap<>();
        for (int member = 0; member < sheets.length; member++) {
            readers.put(context.peerOf(member), new Reader(context.idOf(member), sheets[member]));
        }
        loans.put(board, new Loan(board, own, readers));
    }

    synchronized void close(Board board) {
        Loan loan = loans.get(board);
        if (loan != null) {
            open &= ~(1 << loan.sheet());
        }
    }

    /** Takes a peer's report, this rank's own included. It says nothing of communicators that the peer made later. */
    synchronized void learn(int peer, int contextId, int openSheets) {
        for (var each = loans.values().iterator(); each.hasNext(); ) {
            Loan loan = each.next();
            Reader reader = loan.readers().get(peer);
            if (reader != null && contextId > reader.contextId() && (openSheets & (1 << reader.sheet())) == 0) {
                loan.readers().remove(peer);
                if (loan.readers().isEmpty()) {
                    blank(loan.board());
                    free.set(loan.sheet());
                    each.remove();
                }
            }
        }
    }

    /** Fills every slot with a round before the first. */
    private static void blank(Board board) {
        for (int round = 1 - Board.DEPTH; round <= 0; round++) {
            board.post(round, 0, Memory.NOTHING, 0, 0);
        }
    }
}
