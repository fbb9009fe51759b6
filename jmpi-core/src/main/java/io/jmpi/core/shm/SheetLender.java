package io.jmpi.core.shm;

import io.jmpi.core.memory.Region;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;

/**
 * Lends a rank's sheets to its boards, and takes them back.
 *
 * <p>Closing is local, so peers may still read the sheet of a board that this rank has done with. To learn that they have stopped
 * costs no message: each clears the owner's word of its own sheet, and a sheet is free once all have, or have died.
 */
public final class SheetLender {
    /** The number of no sheet. */
    public static final int NONE = -1;

    /** The number of every rank's sheet for the world. */
    public static final int WORLD = Sheet.number(Mailbox.WORLD_SHEET, true);

    private static final int MOST_WIDE = 63;

    /** Bounds the work of a loan, however many ranks are slow to close. */
    private static final int LOOKS_PER_LOAN = 4;

    private static final long[] BLANK = new long[(int) Sheet.DATA / Long.BYTES];

    private final Mailbox mailbox;
    private final ArrayDeque<Integer> freeWide = new ArrayDeque<>();
    private final ArrayDeque<Integer> freeNarrow = new ArrayDeque<>();
    private final Set<Loan> open = new HashSet<>();
    private final ArrayDeque<Loan> ended = new ArrayDeque<>();
    private final ReferenceQueue<Board> collected = new ReferenceQueue<>();
    private int wideSheets;

    /** A sheet on a board. Running this ends the rank's use of it, as the board's collection does. */
    public final class Loan extends WeakReference<Board> implements Runnable {
        private final int number;
        private final Region[] sheets;
        private final int[] owners;
        private final Sleepers members;

        private Loan(Board board, int number, int[] owners) {
            super(board, collected);
            this.number = number;
            this.owners = owners;
            members = board.sleepers;
            sheets = new Region[board.size()];
            for (int member = 0; member < sheets.length; member++) {
                sheets[member] = board.sheet(member);
            }
        }

        @Override
        public void run() {
            end(this);
        }

        private boolean isEndedByAll() {
            for (int member = 0; member < sheets.length; member++) {
                if (sheets[member].acquireLong(Sheet.OWNER) == owners[member] && !members.isKnownDead(member)) {
                    return false;
                }
            }
            return true;
        }
    }

    public SheetLender(Host host) {
        mailbox = host.own();
    }

    /**
     * The number of a blank sheet, or {@link #NONE} if memory is short. It is narrow if no wide one is left.
     *
     * @param owner not 0, and never given twice
     */
    public synchronized int take(boolean wide, int owner) {
        reclaim();
        int number = wide && !freeWide.isEmpty() ? freeWide.pop() : NONE;
        if (number == NONE && wide && wideSheets < MOST_WIDE) {
            number = mailbox.addSheet(true);
            wideSheets += number == NONE ? 0 : 1;
        }
        if (number == NONE) {
            number = freeNarrow.isEmpty() ? mailbox.addSheet(false) : freeNarrow.pop();
        }
        if (number != NONE) {
            mailbox.sheet(number).copyFrom(BLANK, 0, 0, Sheet.DATA);
            mailbox.sheet(number).releaseLong(Sheet.OWNER, owner);
        }
        return number;
    }

    /** For a sheet that no board has got. */
    public synchronized void giveBack(int number) {
        if (number != NONE) {
            (Sheet.isWide(number) ? freeWide : freeNarrow).push(number);
        }
    }

    /** {@code owners} has what each member gave when it took its sheet. */
    public synchronized Loan lend(int number, Board board, int[] owners) {
        Loan loan = new Loan(board, number, owners);
        open.add(loan);
        return loan;
    }

    private synchronized void end(Loan loan) {
        if (open.remove(loan)) {
            mailbox.sheet(loan.number).releaseLong(Sheet.OWNER, 0);
            ended.add(loan);
        }
    }

    private void reclaim() {
        for (Reference<? extends Board> gone; (gone = collected.poll()) != null; ) {
            end((Loan) gone);
        }
        for (int looks = Math.min(LOOKS_PER_LOAN, ended.size()); looks > 0; looks--) {
            Loan loan = ended.remove();
            if (loan.isEndedByAll()) {
                giveBack(loan.number);
            } else {
                ended.add(loan);
            }
        }
    }
}
