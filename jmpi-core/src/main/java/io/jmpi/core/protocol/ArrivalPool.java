package io.jmpi.core.protocol;

import org.jspecify.annotations.Nullable;

/** Reuses the records of unexpected messages, in sizes that are powers of two, up to a bounded total. */
final class ArrivalPool {
    private static final int SMALLEST_SHIFT = 5;
    private static final int LARGEST_SHIFT = 18;
    private static final long MOST_KEPT_BYTES = 4 << 20;

    private final Protocol protocol;
    private final @Nullable Arrival[] free = new Arrival[LARGEST_SHIFT + 1];
    private long keptBytes;

    ArrivalPool(Protocol protocol) {
        this.protocol = protocol;
    }

    Arrival take(long capacity) {
        int shift = shiftFor(capacity);
        Arrival arrival = shift <= LARGEST_SHIFT ? free[shift] : null;
        if (arrival == null) {
            arrival = new Arrival(protocol.everyone(), shift <= LARGEST_SHIFT ? 1L << shift : capacity);
        } else {
            free[shift] = arrival.older;
            arrival.older = null;
            keptBytes -= Frames.creditFor(1L << shift);
        }
        arrival.begin();
        return arrival;
    }

    void giveBack(Arrival arrival) {
        int shift = shiftFor(arrival.capacity);
        if (shift <= LARGEST_SHIFT && keptBytes < MOST_KEPT_BYTES) {
            arrival.older = free[shift];
            free[shift] = arrival;
            keptBytes += Frames.creditFor(1L << shift);
        }
    }

    private static int shiftFor(long capacity) {
        return capacity <= 1 << SMALLEST_SHIFT ? SMALLEST_SHIFT : Long.SIZE - Long.numberOfLeadingZeros(capacity - 1);
    }
}
