package io.jmpi.fabric;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A wire that also writes to a peer's memory, and whose registrations serve any number of peers and transfers. */
interface OneSidedWire extends RmaWire {
    /** What peers may do with memory. This rank may always use it for its own reads and writes. */
    enum Rights {
        NONE,
        READ,
        READ_AND_WRITE
    }

    /** Whether a device moves the data, so that registering is dear and arrays are out of reach. */
    boolean isDevice();

    /** Whether it {@link #completesOnDelivery}, or else keeps a read behind an earlier write. If not, it is not written to. */
    boolean offersWrites();

    /** Whether the data of a {@link #write} is surely in the peer's memory when that completes. */
    boolean completesOnDelivery();

    /** What {@link Registration#closesAtOnce} says of all its registrations. */
    boolean deregistersAtOnce();

    /** How much may stay registered for the program without taking locked memory that the wire will need. */
    long spareLockedBytes();

    /** Native memory that is not registered, and lasts until {@link #close}. */
    MemorySegment allocate(long bytes);

    /** Null if the network refuses. */
    @Nullable
    Registration register(long address, long bytes, Rights rights);

    /** The counterpart of {@link #read}. */
    long write(
            Operation operation, long address, long bytes, @Nullable Registration local, long peer, long to, long key);
}
