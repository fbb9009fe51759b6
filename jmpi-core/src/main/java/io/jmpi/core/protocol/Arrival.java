package io.jmpi.core.protocol;

import io.jmpi.Status;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Payload;
import io.jmpi.datatype.ElementType;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: the data of an eager one, or else what its announcement said. */
public final class Arrival extends Transfer implements Payload {
    /** How much the storage holds. It is kept when the object is reused. */
    final long capacity;

    /** Whether it cost its sender no credit. */
    boolean free;

    boolean announced;

    /** Whether it is announced, and its data has come all the same. */
    boolean carried;

    /** Whether it is announced for lack of credit, and waits for one of the {@link Loans}; and whether it has had one. */
    boolean awaitsLoan;

    boolean lent;

    /** The receive that has matched it while its data was coming on a loan.  */
    @Nullable
    Receive heir;

    boolean broken;

    /** Why it will never come. It keeps its place, so that no later message is taken for it. */
    @Nullable
    String loss;

    long messageId;
    boolean exposed;
    long remoteAddress;
    long remoteKey;

    // All unmatched messages, in the order of their arrival.
    @Nullable
    Arrival older;

    @Nullable
    Arrival newer;

    /** Holds an eager message's first {@code position} bytes. */
    private Object storage = Memory.NOTHING;

    Arrival(MessageSpace world, long capacity) {
        super(world, "arrival");
        this.capacity = capacity;
    }

    /** The peer began it. */
    @Override
    public void begin() {
        position = 0;
        announced = false;
        carried = false;
        lent = false;
        broken = false;
        loss = null;
    }

    /** Stores the next piece, and tells whether it was the last. */
    boolean store(Payload from, long fromOffset, int length) {
        if (length > 0) {
            if (position == 0) {
                chooseStorage();
            }
            from.copyTo(fromOffset, storage, position, length);
        }
        position += length;
        return position >= bytes;
    }

    /** An array of the message's own type, since the copy out of that is the quickest. */
    private void chooseStorage() {
        ElementType<?> type = MessageTypes.storageFor(signature);
        if (storage.getClass() != type.arrayClass() || Memory.NOTHING.equals(storage)) {
            int elements = (int) Math.ceilDiv(capacity, type.size());
            storage = Array.newInstance(type.arrayClass().componentType(), elements);
        }
    }

    @Override
    public void copyTo(long at, Object to, long toOffset, long length) {
        Memory.copy(storage, at, to, toOffset, length);
    }

    /** Whether its data is still with its sender, which may cancel it. */
    public boolean isAnnounced() {
        return announced;
    }

    public boolean isWhole() {
        return position == bytes;
    }

    /** What has arrived of its data. */
    public byte[] contents() {
        byte[] copy = new byte[(int) position];
        copyTo(0, copy, 0, copy.length);
        return copy;
    }

    /** The unmatched message that came next. */
    public @Nullable Arrival newer() {
        return newer;
    }

    Status describe(MessageSpace in) {
        long count = bytes >> MessageTypes.shiftOf((int) signature);
        return new MessageStatus(in.rankOf(peer), (int) envelope, count, bytes, false);
    }
}
