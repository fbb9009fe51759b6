package io.jmpi.core.file;

import io.jmpi.Buf;
import io.jmpi.Comm;
import java.util.BitSet;

/**
 * A collective read or write in two phases. In each round, every aggregator owns one stripe of the file, from the lowest
 * offset that any rank has left. It trades lists of pieces and their data with one rank at a time, so memory does not
 * grow with the job or the data. It writes only bytes that it was given.
 */
final class MergedTransfer {
    /** Longer pieces gain too little from merging to pay for the exchange. */
    private static final long SHORT_PIECE_BYTES = 64 << 10;

    // What a rank tells an aggregator of its share of a stripe. Offsets count from the stripe's start.
    private static final int PIECES = 0;
    private static final int BYTES = 1;
    private static final int FIRST = 2;
    private static final int END = 3;
    private static final int FIELDS = 4;

    private final Team team;
    private final Comm comm;
    private final Storage storage;
    private final Hints hints;
    private final Access access;

    private final int[] mine;
    private final int[] theirs;

    /** For each aggregator's rank: where its share starts in the buffer. */
    private final long[] shareStarts;

    private final BitSet given = new BitSet();
    private byte[] stripe = {};
    private byte[] myData = {};
    private byte[] theirData = {};
    private int[] myList = {};
    private int[] theirList = {};

    /** Where the file ends within this rank's stripe, when reading. */
    private int present;

    private long moved;

    MergedTransfer(Team team, Storage storage, Hints hints, Access access) {
        this.team = team;
        this.storage = storage;
        this.hints = hints;
        this.access = access;
        comm = team.comm;
        mine = new int[FIELDS * comm.size()];
        theirs = new int[mine.length];
        shareStarts = new long[comm.size()];
        moved = access.bytes();
    }

    /** Returns the number of this rank's bytes that were moved. */
    long run() {
        Tiling tiling = access.tiling();
        boolean merges = hints.merging()
                && comm.size() > 1
                && !tiling.overlaps()
                && Math.min(access.bytes(), tiling.meanPieceBytes()) < SHORT_PIECE_BYTES;
        Pieces left = access.pieces(merges ? 0 : access.bytes());
        for (long base = lowestOffset(left); base != Long.MAX_VALUE; base = lowestOffset(left)) {
            round(left, base);
        }
        if (!merges) {
            team.attempt(() -> moved = DirectTransfer.run(storage, access));
        }
        team.meet(access.operation());
        return moved;
    }

    private long lowestOffset(Pieces left) {
        return -team.meet(access.operation(), left.hasMore() ? -left.offset() : -Long.MAX_VALUE)[0];
    }

    private void round(Pieces left, long base) {
        long myStripe = 0;
        for (int i = 0; i < hints.aggregators(); i++) {
            int aggregator = (int) ((long) i * comm.size() / hints.aggregators());
            long start = base + (long) i * hints.bufferBytes();
            measureShare(left, aggregator, start);
            myStripe = aggregator == comm.rank() ? start : myStripe;
        }
        comm.alltoall(Buf.of(mine), Buf.of(theirs));
        openStripe(myStripe);
        for (int step = 0; step < comm.size(); step++) {
            trade((comm.rank() + step) % comm.size(), Math.floorMod(comm.rank() - step, comm.size()));
        }
        if (access.writes()) {
            writeStripe(myStripe);
        }
    }

    private void measureShare(Pieces left, int aggregator, long start) {
        int at = FIELDS * aggregator;
        shareStarts[aggregator] = left.done();
        mine[at + PIECES] = 0;
        while (left.hasMore() && left.offset() - start < hints.bufferBytes()) {
            int offset = (int) (left.offset() - start);
            int length = (int) Math.min(left.length(), hints.bufferBytes() - offset);
            if (mine[at + PIECES] == 0) {
                mine[at + FIRST] = offset;
                mine[at + PIECES] = 1;
            } else if (offset != mine[at + END]) {
                mine[at + PIECES]++;
            }
            mine[at + END] = offset + length;
            left.advance(length);
        }
        mine[at + BYTES] = (int) (left.done() - shareStarts[aggregator]);
    }

    private void openStripe(long start) {
        int first = Integer.MAX_VALUE;
        int end = 0;
        for (int at = 0; at < theirs.length; at += FIELDS) {
            if (theirs[at + PIECES] > 0) {
                first = Math.min(first, theirs[at + FIRST]);
                end = Math.max(end, theirs[at + END]);
            }
        }
        stripe = atLeast(stripe, end);
        present = 0;
        if (end > 0 && !access.writes()) {
            int from = first;
            int bytes = end - first;
            team.attempt(() -> present = from + storage.read(start + from, stripe, from, bytes));
        }
    }

    private void writeStripe(long start) {
        team.attempt(() -> {
            for (int from = given.nextSetBit(0); from >= 0; ) {
                int end = given.nextClearBit(from);
                storage.write(start + from, stripe, from, end - from);
                from = given.nextSetBit(end);
            }
        });
        given.clear();
    }

    /** Hands this rank's share to one aggregator, and serves one client's share of this rank's stripe. */
    private void trade(int aggregator, int client) {
        int myPieces = mine[FIELDS * aggregator + PIECES];
        int theirPieces = theirs[FIELDS * client + PIECES];
        if (myPieces == 0 && theirPieces == 0) {
            return;
        }
        int to = myPieces > 0 ? aggregator : Comm.PROC_NULL;
        int from = theirPieces > 0 ? client : Comm.PROC_NULL;
        int myBytes = mine[FIELDS * aggregator + BYTES];
        int theirBytes = theirs[FIELDS * client + BYTES];
        long shareStart = shareStarts[aggregator];
        listShare(aggregator);
        theirList = atLeast(theirList, 2 * theirPieces);
        myData = atLeast(myData, myBytes);
        theirData = atLeast(theirData, theirBytes);
        comm.sendrecv(Buf.of(myList).slice(0, 2L * myPieces), to, 0, Buf.of(theirList), from, 0);
        if (access.writes()) {
            if (!team.attempt(() -> access.data().get(shareStart, myData, myBytes))) {
                // Nothing that the program did not give may reach the file.
                comm.sendrecv(Buf.of(myData).slice(0, 0), to, 0, Buf.of(theirData), from, 0);
                return;
            }
            Buf<byte[]> share = Buf.of(myData).slice(0, myBytes);
            if (comm.sendrecv(share, to, 0, Buf.of(theirData), from, 0).bytes() > 0) {
                scatter(theirPieces);
            }
        } else {
            Buf<byte[]> answer = Buf.of(theirData).slice(0, gather(theirPieces));
            int got =
                    (int) comm.sendrecv(answer, from, 0, Buf.of(myData), to, 0).bytes();
            team.attempt(() -> access.data().put(shareStart, myData, got));
            if (got < myBytes) {
                moved = Math.min(moved, shareStart + got);
            }
        }
    }

    /**
     * Fills the list with pairs of an offset in the stripe and a length. Where a cursor cuts a long stretch depends on
     * where it started, so pieces that adjoin count as one, both here and in {@link #measureShare}.
     */
    private void listShare(int aggregator) {
        int at = FIELDS * aggregator;
        int count = mine[at + PIECES];
        if (count == 0) {
            return;
        }
        myList = atLeast(myList, 2 * count);
        Pieces pieces = access.pieces(shareStarts[aggregator]);
        long start = pieces.offset() - mine[at + FIRST];
        for (int i = 0; i < 2 * count; i += 2) {
            int first = (int) (pieces.offset() - start);
            int end = first;
            while (end < mine[at + END] && pieces.offset() - start == end) {
                int length = (int) Math.min(pieces.length(), mine[at + END] - end);
                pieces.advance(length);
                end += length;
            }
            myList[i] = first;
            myList[i + 1] = end - first;
        }
    }

    private void scatter(int pieces) {
        for (int i = 0, at = 0; i < 2 * pieces; i += 2) {
            int offset = theirList[i];
            int length = theirList[i + 1];
            System.arraycopy(theirData, at, stripe, offset, length);
            given.set(offset, offset + length);
            at += length;
        }
    }

    /** Returns the number of bytes, which stop at the end of the file. */
    private int gather(int pieces) {
        int bytes = 0;
        for (int i = 0; i < 2 * pieces && theirList[i] < present; i += 2) {
            int length = Math.min(theirList[i + 1], present - theirList[i]);
            System.arraycopy(stripe, theirList[i], theirData, bytes, length);
            bytes += length;
        }
        return bytes;
    }

    private static byte[] atLeast(byte[] array, int length) {
        return array.length >= length ? array : new byte[length];
    }

    private static int[] atLeast(int[] array, int length) {
        return array.length >= length ? array : new int[length];
    }
}
