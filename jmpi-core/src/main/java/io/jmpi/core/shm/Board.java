package io.jmpi.core.shm;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Region;
import io.jmpi.jni.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Where the ranks of one communicator on one host post short data for each other to read, with no frame and no match.
 * Each writes only its own <em>sheet</em>, in its own mailbox: one slot for each of its last {@link #DEPTH} rounds.
 *
 * <pre>slot: 0 head (round:13 signature:51) | 8 data</pre>
 *
 * <p>The head is stored last, with release order. Posting round n also says that the rank has read all that it needs of
 * earlier rounds, so a slot may be reused once every rank has posted a later round than the slot's. The JNI library's
 * boards.c does a whole round in one call: see {@link #meet}.
 */
public final class Board {
    public static final int DEPTH = 16;

    private static final int SLOT_BYTES = 256;
    private static final int DATA = 8;

    /** The rest of the head holds enough of the round: a slot's is never far from the one that is awaited. */
    public static final int SIGNATURE_BITS = 51;

    /** The most data that a rank can post in a round. */
    public static final int CAPACITY = SLOT_BYTES - DATA;

    static final long SHEET_BYTES = (long) DEPTH * SLOT_BYTES;

    private final Sleepers readers;
    private final Region[] mailboxes;
    private final long[] sheets;
    private final int rank;

    /** The board as the JNI library knows it, if there is that. The field keeps the memory alive. */
    private final @Nullable Region description;

    private final long address;

    /** All arrays are indexed by the communicator's ranks. */
    public Board(Host host, int rank, int[] peers, int[] sheetNumbers) {
        this.rank = rank;
        readers = new Sleepers(host, peers);
        mailboxes = new Region[peers.length];
        sheets = new long[peers.length];
        long[] words = new long[2 + 2 * peers.length];
        words[0] = peers.length;
        words[1] = rank;
        for (int member = 0; member < peers.length; member++) {
            Mailbox mailbox = host.mailbox(peers[member]);
            mailboxes[member] = mailbox.region();
            sheets[member] = Mailbox.sheetOffset(sheetNumbers[member]);
            words[2 + 2 * member] = mailbox.region().address(sheets[member]);
            words[3 + 2 * member] = mailbox.doorbell().address;
        }
        description = host.own().library ? describe(words) : null;
        address = description == null ? 0 : description.address(0);
    }

    private static Region describe(long[] words) {
        long bytes = (long) words.length * Long.BYTES;
        Region region = new Region(Arena.ofAuto().allocate(bytes, Long.BYTES), true);
        region.copyFrom(words, 0, 0, bytes);
        return region;
    }

    /** Whether {@link #meet} may be called. */
    public boolean meets() {
        return description != null;
    }

    /** A whole round: see {@link SharedMemory#meet}. The other methods are its twin, and can finish what it began. */
    public long meet(
            int round,
            long signature,
            int how,
            int arrayKind,
            int bytes,
            @Nullable Object in,
            long inOffset,
            @Nullable Object out,
            long outOffset,
            int spinNanos) {
        long head = (long) round << SIGNATURE_BITS | signature;
        return SharedMemory.meet(address, head, how, arrayKind, bytes, in, inOffset, out, outOffset, spinNanos);
    }

    private long slot(int member, int round) {
        return sheets[member] + (long) (round & (DEPTH - 1)) * SLOT_BYTES;
    }

    /** The signature describes the call, so that readers notice when ranks disagree. */
    public void post(int round, long signature, Object base, long offset, long bytes) {
        Region own = mailboxes[rank];
        if (Memory.isOneWord(base, offset, bytes)) {
            own.setLong(slot(rank, round) + DATA, Memory.readWord(base, offset));
        } else if (bytes > 0) {
            own.copyFrom(base, offset, slot(rank, round) + DATA, bytes);
        }
        own.releaseLong(slot(rank, round), (long) round << SIGNATURE_BITS | signature);
    }

    /** Call after a post, and before waiting for long: wakes the ranks that sleep. */
    public void announce() {
        readers.wake();
    }

    public boolean hasPosted(int member, int round) {
        return isOfRound(head(member, round), round);
    }

    /** What stands in the slot for that round, with acquire order. */
    public long head(int member, int round) {
        return address != 0
                ? SharedMemory.load(headAddress(member, round))
                : mailboxes[member].acquireLong(slot(member, round));
    }

    public long headAddress(int member, int round) {
        return mailboxes[member].address(slot(member, round));
    }

    /** Or of a later one. */
    public static boolean isOfRound(long head, int round) {
        return head - ((long) round << SIGNATURE_BITS) >= 0;
    }

    public long signature(int member, int round) {
        return mailboxes[member].getLong(slot(member, round)) & (1L << SIGNATURE_BITS) - 1;
    }

    /** With {@link #dataOffset}, where a rank's posted data is. */
    public MemorySegment segment(int member) {
        return mailboxes[member].segment();
    }

    public long dataOffset(int member, int round) {
        return mailboxes[member].at(slot(member, round) + DATA);
    }

    public void read(int member, int round, Object base, long offset, long bytes) {
        if (Memory.isOneWord(base, offset, bytes)) {
            Memory.writeWord(mailboxes[member].getLong(slot(member, round) + DATA), base, offset);
        } else {
            mailboxes[member].copyTo(slot(member, round) + DATA, base, offset, bytes);
        }
    }
}
