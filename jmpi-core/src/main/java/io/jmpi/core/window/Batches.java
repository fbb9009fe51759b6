package io.jmpi.core.window;

import io.jmpi.core.memory.Memory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The short orders that an origin holds back, for each target, so that they travel as one message with the call that completes
 * them. Under the {@link Origin}'s monitor.
 */
final class Batches {
    /** A longer order gains little from company. */
    static final int LONGEST_ORDER = 2 << 10;

    /** One frame inside a host. */
    static final int MOST_BYTES = 8 << 10;

    private static final int MOST_BYTES_IN_ALL = 256 << 10;

    private long heldBytes;
    private long @Nullable [] spare;

    /** Returns false if there is no room. */
    boolean add(Target target, Order order) {
        int bytes = order.bytes();
        int end = target.batchBytes + bytes;
        if (end > MOST_BYTES || heldBytes + bytes > MOST_BYTES_IN_ALL) {
            return false;
        }
        long[] batch = target.batch;
        if (batch == null) {
            batch = spare == null ? new long[0] : spare;
            spare = null;
        }
        batch = end <= batch.length * Long.BYTES
                ? batch
                : Arrays.copyOf(batch, Math.min(2 * end, MOST_BYTES) / Long.BYTES);
        Memory.write(order.memory, 0, batch, target.batchBytes, bytes);
        target.batch = batch;
        target.batchBytes = end;
        heldBytes += bytes;
        return true;
    }

    /** Once the target's batch has been sent, and its memory is free. */
    void clear(Target target) {
        spare = target.batch;
        heldBytes -= target.batchBytes;
        target.batch = null;
        target.batchBytes = 0;
    }
}
