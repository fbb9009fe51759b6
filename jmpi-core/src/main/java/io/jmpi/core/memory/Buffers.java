package io.jmpi.core.memory;

import io.jmpi.datatype.Packer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What the segment under a buffer's base, if there is one, lets the calling thread do. */
public final class Buffers {
    /** Never started, so it owns no confined segment. */
    private static final Thread STRANGER = new Thread("jmpi-never-started");

    private Buffers() {}

    /** Why the base cannot be used, or null. */
    public static @Nullable String problem(Object base, boolean written) {
        MemorySegment segment = segmentUnder(base);
        if (segment == null) {
            return null;
        } else if (!segment.scope().isAlive()) {
            return "the buffer's arena is closed";
        } else if (written && segment.isReadOnly()) {
            return "the buffer is read-only";
        }
        return segment.isAccessibleBy(Thread.currentThread())
                ? null
                : "the buffer's arena is confined to another thread";
    }

    public static boolean isConfined(Object base) {
        MemorySegment segment = segmentUnder(base);
        return segment != null && !segment.isAccessibleBy(STRANGER);
    }

    public static boolean isAlive(Object base) {
        MemorySegment segment = segmentUnder(base);
        return segment == null || segment.scope().isAlive();
    }

    public static boolean isIn(Object base, MemorySegment.Scope scope) {
        MemorySegment segment = segmentUnder(base);
        return segment != null && segment.scope().equals(scope);
    }

    private static @Nullable MemorySegment segmentUnder(Object base) {
        Object storage = base instanceof Packer packer ? packer.storage() : base;
        return storage instanceof MemorySegment segment ? segment : null;
    }
}
