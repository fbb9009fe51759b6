package io.jmpi.core.window;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.reduce.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One rank's part of a window, where this rank can reach it without messages. */
final class Part {
    /** Attached regions never touch, so that running off the end of one is an error. */
    private static final long GAP = 64;

    final Control control;

    /** Null if the window is dynamic. */
    final @Nullable WindowRegion whole;

    private final ConcurrentSkipListMap<Long, WindowRegion> attached = new ConcurrentSkipListMap<>();
    private final AtomicLong nextAddress = new AtomicLong(GAP);

    Part(Control control, @Nullable WindowRegion whole) {
        this.control = control;
        this.whole = whole;
    }

    long attach(Object base, long offset, long bytes) {
        long address = nextAddress.getAndAdd((Math.ceilDiv(bytes, GAP) + 1) * GAP);
        attached.put(address, new WindowRegion(address, base, offset, bytes));
        return address;
    }

    boolean detach(long address) {
        return attached.remove(address) != null;
    }

    @Nullable
    WindowRegion find(long start, long bytes) {
        WindowRegion region = whole;
        if (region == null) {
            Map.Entry<Long, WindowRegion> below = attached.floorEntry(start);
            region = below == null ? null : below.getValue();
        }
        return region != null && region.holds(start, bytes) ? region : null;
    }

    /**
     * Carries out a transfer or an update, first copying the old data to {@code result} if there is one. Returns false
     * if some of the memory is not exposed or has been freed.
     */
    boolean apply(Order order, @Nullable Object result, long resultOffset) {
        boolean atomic = order.kind() == Order.UPDATE || order.kind() == Order.SWAP;
        if (atomic) {
            control.beginUpdate();
        }
        try {
            return (result == null || copy(order, result, resultOffset, false)) && write(order);
        } catch (IllegalStateException freedMemory) {
            return false;
        } finally {
            if (atomic) {
                control.endUpdate();
            }
        }
    }

    private boolean write(Order order) {
        if (order.kind() == Order.SWAP) {
            return swap(order);
        }
        return switch (order.operator()) {
            case Operators.NO_OP -> true;
            case Operators.REPLACE -> copy(order, order.memory, order.data(), true);
            default -> combine(order);
        };
    }

    /** Copies between the order's runs and a base that holds them side by side. */
    private boolean copy(Order order, Object packed, long packedOffset, boolean inward) {
        long next = packedOffset;
        for (int run = 0; run < order.runs(); run++) {
            long length = order.length(run);
            WindowRegion region = find(order.start(run), length);
            if (region == null) {
                return false;
            }
            long at = region.offsetOf(order.start(run));
            if (inward) {
                Memory.copy(packed, next, region.base(), at, length);
            } else {
                Memory.copy(region.base(), at, packed, next, length);
            }
            next += length;
        }
        return true;
    }

    /** The order's data is the new value and then the expected one. */
    private boolean swap(Order order) {
        long length = order.length(0);
        MemorySegment old = MemorySegment.ofArray(new byte[(int) length]);
        if (!copy(order, old, 0, false)) {
            return false;
        }
        long expected = order.data() + length;
        return MemorySegment.mismatch(old, 0, length, order.memory, expected, expected + length) >= 0
                || copy(order, order.memory, order.data(), true);
    }

    private boolean combine(Order order) {
        Reduction reduction = Operators.reduction(order.operator());
        long length = order.totalLength();
        WindowRegion region = order.runs() == 1 ? find(order.start(0), length) : null;
        if (region != null) {
            long at = region.offsetOf(order.start(0));
            // The kernels index arrays by element, so they cannot take one that straddles two.
            if (at % reduction.elementBytes() == 0) {
                reduction.apply(order.memory, order.data(), region.base(), at, region.base(), at, length);
                return true;
            }
        }
        Object gathered = Memory.allocate(length);
        if (!copy(order, gathered, 0, false)) {
            return false;
        }
        reduction.apply(order.memory, order.data(), gathered, 0, gathered, 0, length);
        return copy(order, gathered, 0, true);
    }
}
