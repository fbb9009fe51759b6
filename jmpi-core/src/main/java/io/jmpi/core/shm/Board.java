package io.jmpi.core.shm;

import io.jmpi.core.memory.Memory;
import java.lang.foreign.MemorySegment;

/**
 * Where the ranks of one communicator on one host post short data for each other to read, with no frame and no match.
 * Each writes only its own sheet, in its own mailbox: one slot for each of its last {@link #DEPTH} rounds.
 *
 * <pre>slot: 0 round:13 signature:51 | 8 data</pre>
 *
 * <p>The first word is stored last, with release order. Posting round n also says that the rank has read all that it
 * needs of earlier rounds, so a slot may be reused once every rank has posted a later round than the slot's.
 */
public final class Board {
    public static final int DEPTH = 16;

    private static final int SLOT_BYTES = 256;
    private static final int DATA = 8;

    /** The rest of the word holds enough of the round: a slot's is never far from the one that is awaited. */
    public static final int SIGNATURE_BITS = 51;

    /** The most data that a rank can post in a round. */
    public static final int CAPACITY = SLOT_BYTES - DATA;

    static final long SHEET_BYTES = (long) DEPTH * SLOT_BYTES;

    private final Sleepers readers;
    private final Words[] sheets;
    private final int rank;

    /** All arrays are indexed by the communicator's ranks. */
    public Board(Host host, int rank, int[] peers, int[] sheetNumbers) {
        this.rank = rank;
        readers = new Sleepers(host, peers);
        sheets = new Words[peers.length];
        for (int member = 0; member < peers.length; member++) {
            sheets[member] = new Words(host.mailbox(peers[member]).sheet(sheetNumbers[member]));
        }
    }

    private static long slot(int round) {
        return (long) (round & (DEPTH - 1)) * SLOT_BYTES;
    }

    /** The signature describes the call, so that readers notice when ranks disagree. */
    public void post(int round, long signature, Object base, long offset, long bytes) {
        Words own = sheets[rank];
        if (Memory.isOneWord(base, offset, bytes)) {
            own.setLong(slot(round) + DATA, Memory.readWord(base, offset));
        } else if (bytes > 0) {
            Memory.read(base, offset, own.segment(), own.at(slot(round) + DATA), bytes);
        }
        own.releaseLong(slot(round), (long) round << SIGNATURE_BITS | signature);
    }

    /** Call after a post, and before waiting for long: wakes the ranks that sleep. */
    public void announce() {
        readers.wake();
    }

    public boolean hasPosted(int member, int round) {
        return sheets[member].acquireLong(slot(round)) - ((long) round << SIGNATURE_BITS) >= 0;
    }

    public long signature(int member, int round) {
        return sheets[member].getLong(slot(round)) & (1L << SIGNATURE_BITS) - 1;
    }

    /** With {@link #dataOffset}, where a rank's posted data is. */
    public MemorySegment segment(int member) {
        return sheets[member].segment();
    }

    public long dataOffset(int member, int round) {
        return sheets[member].at(slot(round) + DATA);
    }

    public void read(int member, int round, Object base, long offset, long bytes) {
        if (Memory.isOneWord(base, offset, bytes)) {
            Memory.writeWord(sheets[member].getLong(slot(round) + DATA), base, offset);
        } else {
            Memory.write(segment(member), dataOffset(member, round), base, offset, bytes);
        }
    }
}
