package io.jmpi.fabric;

import io.jmpi.fabric.OneSidedWire.Rights;
import io.jmpi.fabric.RmaWire.Registration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the registrations of blocks: memory whose owner says when it is freed. A block is registered whole at its first
 * use, and transfers borrow that. Other memory is never kept, since a registration would outlive its pages.
 *
 * <p>Only closing a registration stops a peer that was given up, and that stops all who use its key. So in a job that
 * survives, a registration is lent for one peer at a time, and a block may have several.
 */
final class Registry {
    /** The borrower for this rank's own reads and writes. */
    static final int OWN_USE = -1;

    private static final int WINDOW = -2;

    private static final int MOST_PER_BLOCK = 8;

    /** A device's tables are finite. */
    private static final int MOST_IN_ALL = 1024;

    private final OneSidedWire wire;
    private final boolean survives;
    private final TreeMap<Long, Block> blocks = new TreeMap<>();
    private final Set<Entry> entries = new HashSet<>();
    private long spareBytes;

    Registry(OneSidedWire wire, boolean survives) {
        this.wire = wire;
        this.survives = survives;
        spareBytes = wire.spareLockedBytes();
    }

    void adopt(long address, long bytes) {
        blocks.put(address, new Block(address, bytes));
    }

    void forget(long address) {
        Block block = blocks.remove(address);
        if (block != null) {
            for (Entry entry : List.copyOf(block.entries)) {
                entry.retire();
            }
        }
    }

    /**
     * Returns null unless the range is in a block that is or can be registered.
     *
     * @param borrower the peer that gets the key, or {@link #OWN_USE}
     */
    @Nullable
    Registration borrow(long address, long bytes, int borrower) {
        Block block = blockOf(address, bytes);
        if (block == null) {
            return null;
        }
        for (Entry entry : block.entries) {
            boolean free = !survives || entry.loans == 0 || entry.borrower == borrower;
            if (free && holds(entry.address, entry.bytes, address, bytes)) {
                return new Loan(entry, address, borrower);
            }
        }
        if (block.refused || block.entries.size() == MOST_PER_BLOCK || !hasRoom(block.bytes)) {
            return null;
        }
        Registration registration = wire.register(block.address, block.bytes, Rights.READ);
        block.refused = registration == null;
        return registration == null
                ? null
                : new Loan(new Entry(registration, block.address, block.bytes, block), address, borrower);
    }

    /** Registers a window's part for writing too. Until it is closed, messages in that range may borrow it. */
    @Nullable
    Registration registerWindow(long address, long bytes) {
        Registration registration = hasRoom(bytes) ? wire.register(address, bytes, Rights.READ_AND_WRITE) : null;
        return registration == null
                ? null
                : new Loan(new Entry(registration, address, bytes, blockOf(address, bytes)), address, WINDOW);
    }

    /** For a rank that has failed, and whose blocks may be freed with no further word. */
    void closeAll() {
        blocks.clear();
        for (Entry entry : List.copyOf(entries)) {
            entry.close();
        }
    }

    private boolean hasRoom(long bytes) {
        return bytes <= spareBytes && entries.size() < MOST_IN_ALL;
    }

    private @Nullable Block blockOf(long address, long bytes) {
        Map.Entry<Long, Block> below = blocks.floorEntry(address);
        Block block = below == null ? null : below.getValue();
        return block != null && holds(block.address, block.bytes, address, bytes) ? block : null;
    }

    private static boolean holds(long start, long length, long address, long bytes) {
        return address >= start && bytes <= length - (address - start);
    }

    private static final class Block {
        private final long address;
        private final long bytes;
        private final List<Entry> entries = new ArrayList<>(1);

        /** A registration that fails may have pinned much of the block first, so it is not tried again. */
        private boolean refused;

        Block(long address, long bytes) {
            this.address = address;
            this.bytes = bytes;
        }
    }

    private final class Entry {
        private final Registration registration;
        private final long address;
        private final long bytes;

        /** Null once it is lent no more. */
        private @Nullable Block block;

        private int loans;
        private int borrower;

        Entry(Registration registration, long address, long bytes, @Nullable Block block) {
            this.registration = registration;
            this.address = address;
            this.bytes = bytes;
            this.block = block;
            if (block != null) {
                block.entries.add(this);
            }
            entries.add(this);
            spareBytes -= bytes;
        }

        /** It closes with its last loan. */
        void retire() {
            leaveBlock();
            if (loans == 0) {
                close();
            }
        }

        void close() {
            leaveBlock();
            if (entries.remove(this)) {
                spareBytes += bytes;
                registration.close();
            }
        }

        private void leaveBlock() {
            if (block != null) {
                block.entries.remove(this);
                block = null;
            }
        }
    }

    /** A range of a kept registration. */
    private static final class Loan implements Registration {
        private final Entry entry;
        private final long offset;
        private final boolean ofWindow;
        private boolean returned;

        Loan(Entry entry, long address, int borrower) {
            this.entry = entry;
            offset = address - entry.address;
            ofWindow = borrower == WINDOW;
            entry.loans++;
            entry.borrower = borrower;
        }

        @Override
        public long remoteAddress() {
            return entry.registration.remoteAddress() + offset;
        }

        @Override
        public long key() {
            return entry.registration.key();
        }

        @Override
        public long descriptor() {
            return entry.registration.descriptor();
        }

        @Override
        public void close() {
            if (!returned) {
                returned = true;
                entry.loans--;
                if (ofWindow || entry.block == null) {
                    entry.retire();
                }
            }
        }

        @Override
        public boolean revoke() {
            entry.close();
            return entry.registration.closesAtOnce();
        }
    }
}
