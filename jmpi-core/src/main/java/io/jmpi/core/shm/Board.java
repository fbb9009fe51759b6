package io.jmpi.core.shm;

import io.jmpi.core.memory.Region;
import io.jmpi.jni.SharedMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Where the ranks of one communicator on one host, its <em>members</em>, post data for each other to read, with no frame and no
 * match. Each writes only its own {@link Sheet}.
 */
public final class Board {
    /** This rank's number among the members. */
    public final int rank;

    public final int postBytes;
    public final Sleepers sleepers;

    /** The board as the JNI library knows it, or 0 if there is no library. */
    public final long address;

    private final Region[] sheets;
    private final @Nullable LibraryWords tables;

    @SuppressWarnings({"unused", "FieldCanBeLocal"}) // keeps the memory at that address alive
    private final @Nullable Region description;

    /** Both arrays are indexed by member. The peers are ranks of the world. */
    public Board(Host host, int rank, int[] peers, int[] sheetNumbers) {
        this.rank = rank;
        sleepers = new Sleepers(host, peers);
        sheets = new Region[peers.length];
        Mailbox own = host.own();
        long[] words = new long[own.library ? 5 + 2 * peers.length : 0];
        boolean wide = true;
        for (int member = 0; member < peers.length; member++) {
            Mailbox mailbox = host.mailbox(peers[member]);
            sheets[member] = mailbox.sheet(sheetNumbers[member]);
            wide &= Sheet.isWide(sheetNumbers[member]);
            if (own.library) {
                words[5 + 2 * member] = sheets[member].address(0);
                words[6 + 2 * member] = mailbox.doorbell().address;
            }
        }
        postBytes = Sheet.postBytes(wide);
        if (own.library) {
            words[0] = peers.length;
            words[1] = rank;
            words[2] = postBytes;
            words[3] = own.region().address(Mailbox.ringOffset(0));
            words[4] = own.lanes() == 0 ? 0 : -1L >>> -own.lanes();
        }
        tables = own.library ? host.libraryWords : null;
        description = forLibrary(words);
        address = description == null ? 0 : description.address(0);
    }

    /** A copy of the words, which the JNI library may read while it is reachable; or null if there is no library. */
    public @Nullable Region forLibrary(long[] words) {
        return tables == null ? null : tables.copyOf(words);
    }

    public int size() {
        return sheets.length;
    }

    public Region sheet(int member) {
        return sheets[member];
    }

    /** A word of a sheet, with acquire order. It is quick before it is compiled, too. */
    public long load(int member, long offset) {
        return address != 0 ? SharedMemory.load(sheets[member].address(offset)) : sheets[member].acquireLong(offset);
    }

    /** A KiB that is zero at first, and that all members may read and write until they have all closed the communicator. */
    public MemorySegment spare(int member) {
        return sheets[member].slice(Sheet.SPARE, Sheet.SPARE_BYTES);
    }
}
