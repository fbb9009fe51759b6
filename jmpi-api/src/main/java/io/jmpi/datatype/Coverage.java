package io.jmpi.datatype;

import io.jmpi.spi.BufView;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The bytes of memory under some views, as {@link Stripe stripes} of each array and of native memory. */
final class Coverage {
    private static final Object NATIVE = new Object();

    /** By array, or {@link #NATIVE}, or by a read-only heap segment, which hides its array. */
    private final IdentityHashMap<Object, List<Stripe>> stripes = new IdentityHashMap<>(8);

    private final List<MemorySegment> hiding = new ArrayList<>();
    private int side;

    /** Whether some runs overlapped, and were merged into one. */
    private boolean merged;

    /** So many copies, one every {@code stride} bytes. */
    record Repeat(long stride, long count) implements Comparable<Repeat> {
        @Override
        public int compareTo(Repeat other) {
            return Long.compare(Math.abs(stride), Math.abs(other.stride));
        }
    }

    void add(List<? extends BufView<?>> views, int newSide) {
        side = newSide;
        for (BufView<?> view : views) {
            add(view.base(), view.offset(), view.bytes());
        }
    }

    void add(Object base, long at, long bytes) {
        if (bytes > 0) {
            addStripe(base, at, bytes, bytes, 1);
        }
    }

    /** A run in nested loops, whose order does not matter here. */
    void add(Object base, long at, long bytes, List<Repeat> loops) {
        List<Repeat> sorted = new ArrayList<>(loops);
        Collections.sort(sorted);
        List<Repeat> rest = new ArrayList<>(sorted.size());
        long start = at;
        long width = bytes;
        for (Repeat loop : sorted) {
            long stride = Math.abs(loop.stride);
            start += Math.min(0, (loop.count - 1) * loop.stride);
            if (stride <= width) {
                merged |= stride < width && loop.count > 1;
                width += (loop.count - 1) * stride;
            } else {
                // The longest loop goes first, and becomes the stripe.
                rest.add(rest.isEmpty() || loop.count > rest.getFirst().count ? 0 : 1, new Repeat(stride, loop.count));
            }
        }
        if (rest.isEmpty()) {
            add(base, start, width);
        } else {
            unroll(base, start, width, rest, rest.size() - 1);
        }
    }

    private void unroll(Object base, long at, long width, List<Repeat> loops, int level) {
        Repeat loop = loops.get(level);
        if (level == 0) {
            addStripe(base, at, width, loop.stride, loop.count);
            return;
        }
        for (long turn = 0; turn < loop.count; turn++) {
            unroll(base, at + turn * loop.stride, width, loops, level - 1);
        }
    }

    private void addStripe(Object base, long at, long width, long stride, long count) {
        Object memory = base;
        long start = at;
        if (base instanceof RecordPacker records) {
            memory = records.storage(); // every view of the array gives a component the same bytes
        } else if (base instanceof Packer packer) {
            for (long run = 0; run < count; run++) {
                packer.cover(at + run * stride, width, this);
            }
            return;
        } else if (base instanceof MemorySegment segment) {
            memory = segment.isNative() ? NATIVE : segment.heapBase().orElse(segment);
            start += segment.address();
        }
        List<Stripe> known = stripes.get(memory);
        if (known == null) {
            known = new ArrayList<>(2);
            stripes.put(memory, known);
            if (memory instanceof MemorySegment segment) {
                hiding.add(segment);
            }
        }
        known.add(new Stripe(start, width, stride, count, side));
    }

    /** Whether a byte is covered twice. With {@code acrossSides}, only if that is once from each side. Call it last. */
    boolean hasOverlap(boolean acrossSides) {
        if (merged && !acrossSides) {
            return true;
        }
        for (MemorySegment segment : hiding) {
            moveToItsArray(segment);
        }
        for (List<Stripe> ofOneMemory : stripes.values()) {
            if (Stripe.anyMeet(ofOneMemory, acrossSides)) {
                return true;
            }
        }
        return false;
    }

    private void moveToItsArray(MemorySegment segment) {
        for (Map.Entry<Object, List<Stripe>> entry : stripes.entrySet()) {
            MemorySegment array = entry.getKey().getClass().isArray() ? Bases.segmentOf(entry.getKey()) : null;
            if (array != null && array.asOverlappingSlice(segment).isPresent()) {
                entry.getValue().addAll(stripes.remove(segment));
                return;
            }
        }
    }
}
