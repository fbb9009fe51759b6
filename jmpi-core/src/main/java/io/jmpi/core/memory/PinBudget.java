package io.jmpi.core.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.jmpi.jni.Jni;
import io.jmpi.jni.PinSupport;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/**
 * Limits the garbage that pins keep alive. A pin holds the array's whole region of the heap, whatever else lies there.
 * So arrays that share their regions are pinned in only a small share of all regions at a time.
 */
final class PinBudget {
    /** Less than the tenth of the heap that G1 keeps in reserve. */
    private static final int HEAP_SHARE = 16;

    private final long regionBytes;
    private final long ownRegionBytes;
    private final long mostRegions;

    /** The pins in each region that has any. Guarded by this. */
    private final Map<Long, Integer> pins = new HashMap<>();

    /** An array of {@code ownRegionBytes} or more has its regions to itself. */
    PinBudget(long heapBytes, long regionBytes, long ownRegionBytes) {
        this.regionBytes = regionBytes;
        this.ownRegionBytes = ownRegionBytes;
        mostRegions = heapBytes / HEAP_SHARE / regionBytes;
    }

    /** Only where arrays can be pinned. All sessions of a JVM share its heap, so they share this. */
    static PinBudget ofThisHeap() {
        return ThisHeap.BUDGET;
    }

    /** Returns the array's address, or 0 if it is not pinned. */
    long tryPin(Object array) {
        long address = Jni.pin(array);
        boolean granted = false;
        try {
            granted = address != 0 && tryCharge(address, Memory.arrayBytes(array));
            return granted ? address : 0;
        } finally {
            if (!granted) {
                Jni.unpin(array, address);
            }
        }
    }

    void unpin(Object array, long address) {
        Jni.unpin(array, address);
        refund(address, Memory.arrayBytes(array));
    }

    /** Regions are aligned to their size, and an array that shares one lies within it. */
    synchronized boolean tryCharge(long address, long bytes) {
        if (bytes >= ownRegionBytes) {
            return true;
        }
        long region = address / regionBytes;
        int held = pins.getOrDefault(region, 0);
        if (held == 0 && pins.size() >= mostRegions) {
            return false;
        }
        pins.put(region, held + 1);
        return true;
    }

    synchronized void refund(long address, long bytes) {
        if (bytes < ownRegionBytes) {
            long region = address / regionBytes;
            int held = pins.getOrDefault(region, 0);
            if (held > 1) {
                pins.put(region, held - 1);
            } else {
                pins.remove(region);
            }
        }
    }

    private static final class ThisHeap {
        static final PinBudget BUDGET = measure();

        private static PinBudget measure() {
            long heap = Runtime.getRuntime().maxMemory();
            if (PinSupport.collector().equals("G1")) {
                long region = option("G1HeapRegionSize", 0);
                return new PinBudget(heap, region, region / 2);
            }
            // Shenandoah does not publish its choice. This is its rule, rounded up since it may round to whole pages.
            long region = option("ShenandoahRegionSize", 0);
            if (region == 0) {
                region = heap / option("ShenandoahTargetNumRegions", 2048);
                region = Math.max(region, option("ShenandoahMinRegionSize", 256 << 10));
                region = Math.min(region, option("ShenandoahMaxRegionSize", 32 << 20));
            }
            if (option("UseLargePages", 0) + option("UseTransparentHugePages", 0) > 0) {
                region = Math.max(region, 2 << 20);
            }
            region = Long.highestOneBit(2 * region - 1);
            return new PinBudget(heap, region, region);
        }

        /** An experimental option is hidden unless it is unlocked, and then it has its default. */
        private static long option(String name, long ifHidden) {
            try {
                String value = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .getVMOption(name)
                        .getValue();
                return value.equals("true") ? 1 : value.equals("false") ? 0 : Long.parseLong(value);
            } catch (IllegalArgumentException hidden) {
                return ifHidden;
            }
        }
    }
}
