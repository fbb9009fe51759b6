package io.jmpi.core.shm;

import static io.jmpi.core.shm.RingLayout.DATA_BYTES;
import static io.jmpi.core.shm.RingLayout.SLOTS;
import static io.jmpi.core.shm.RingLayout.pair;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Region;
import io.jmpi.core.transport.Transport;
import io.jmpi.jni.SharedMemory;

/** One rank's writing end of a ring. All its state is in the ring, so Java and the JNI library can take turns. */
class RingWriter {
    private final Region memory;
    private final Doorbell doorbell;
    private final boolean library;
    private final long ring;
    private final long address;
    private final int sender;

    /** In the inbox, space is claimed by compare-and-set. */
    private final boolean shared;

    RingWriter(Mailbox mailbox, int number, int sender) {
        memory = mailbox.region();
        doorbell = mailbox.doorbell();
        library = mailbox.library;
        ring = Mailbox.ringOffset(number);
        address = memory.address(ring);
        this.sender = sender;
        shared = number == 0;
    }

    /** Writes a frame unless the ring is full, and rings the doorbell. */
    boolean tryWrite(int kind, long first, long second, Object base, long offset, int bytes) {
        int arrayKind = library ? Memory.nativeKind(base, offset, bytes) : -1;
        if (arrayKind < 0) {
            boolean written = tryWriteInJava(kind, first, second, base, offset, bytes);
            boolean urgent = (kind & Transport.URGENT) != 0;
            if (written && library && !shared) {
                SharedMemory.followFrame(address, doorbell.address, bytes, urgent);
            } else {
                // A full ring is urgent too: the receiver may have posted receives for what fills it.
                doorbell.ring(urgent || !written);
            }
            return written;
        }
        boolean word = bytes == Long.BYTES && Memory.isOneWord(base, offset, bytes);
        return SharedMemory.writeFrame(
                address,
                doorbell.address,
                shared ? ~sender : sender,
                kind,
                first,
                second,
                word || bytes == 0 ? null : base,
                arrayKind,
                word ? Memory.readWord(base, offset) : offset,
                bytes);
    }

    /** See {@link Transport#trySendPieces}. */
    int tryWritePieces(int kind, Object base, long offset, int bytes, int pieceBytes) {
        if (Memory.nativeKind(base, offset, bytes) < 0) {
            return 0;
        } else if (library) {
            int writer = shared ? ~sender : sender;
            return SharedMemory.writePieces(address, doorbell.address, writer, kind, base, offset, bytes, pieceBytes);
        }
        int frames = 0;
        for (int done = 0;
                done < bytes && tryWrite(kind, 0, 0, base, offset + done, Math.min(pieceBytes, bytes - done));
                done += pieceBytes) {
            frames++;
        }
        return frames;
    }

    private boolean tryWriteInJava(int kind, long first, long second, Object base, long offset, int bytes) {
        int space = RingLayout.dataSpace(bytes);
        int slot;
        int data;
        while (true) {
            // The head first: other writers may have moved the tail any distance from an older one.
            long head = memory.acquireLong(ring + (shared ? RingLayout.HEAD : RingLayout.KNOWN_HEAD));
            long tail = memory.acquireLong(ring + RingLayout.TAIL);
            slot = (int) (tail >>> 32);
            data = (int) tail;
            if ((data & (DATA_BYTES - 1)) + space > DATA_BYTES) {
                data = (data + DATA_BYTES) & -DATA_BYTES; // a payload is never split by the end of the area
            }
            if (!fits(head, slot, data + space) && !fits(rereadHead(), slot, data + space)) {
                return false;
            }
            if (!shared) {
                memory.setLong(ring + RingLayout.TAIL, pair(slot + 1, data + space));
                break;
            } else if (memory.compareAndSetLong(ring + RingLayout.TAIL, tail, pair(slot + 1, data + space))) {
                break;
            }
        }
        long at = ring + RingLayout.slotOffset(slot);
        int published = 0; // the slot is claimed, so if the copy throws, it is published as padding
        try {
            // The reader polls this line, so it should be written in one go: a copy in between lets it be taken back.
            if (Memory.isOneWord(base, offset, bytes)) {
                memory.setLong(at + RingLayout.INLINE, Memory.readWord(base, offset));
            } else if (bytes > 0) {
                memory.copyFrom(
                        base, offset, space == 0 ? at + RingLayout.INLINE : ring + RingLayout.dataOffset(data), bytes);
            }
            memory.setLong(at + RingLayout.FIRST, first);
            memory.setLong(at + RingLayout.SECOND, second);
            published = kind;
        } finally {
            memory.setLong(at + RingLayout.ORIGIN, pair(sender, data));
            memory.releaseLong(at, pair(slot + 1, published << 16 | bytes));
        }
        return true;
    }

    private long rereadHead() {
        long head = memory.acquireLong(ring + RingLayout.HEAD);
        if (!shared) {
            memory.setLong(ring + RingLayout.KNOWN_HEAD, head);
        }
        return head;
    }

    private static boolean fits(long head, int slot, int dataEnd) {
        return slot - (int) (head >>> 32) < SLOTS && dataEnd - (int) head <= DATA_BYTES;
    }
}
