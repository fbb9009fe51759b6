package io.jmpi.core.window;

import io.jmpi.datatype.Packer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What the calling thread may do with a buffer's base. */
final class Buffers {
    /** Never started, so it owns no confined segment. */
    private static final Thread STRANGER = new Thread("jmpi-never-started");

    private Buffers() {}

    /** Why the base cannot be used, or null. */
    static @Nullable String problem(Object base, boolean written) {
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

    static boolean isConfined(Object base) {
        MemorySegment segment = segmentUnder(base);
        return segment != null && !segment.isAccessibleBy(STRANGER);
    }

    static boolean isAlive(Object base) {
        MemorySegment segment = segmentUnder(base);
        return segment == null || segment.scope().isAlive();
    }

    private static @Nullable MemorySegment segmentUnder(Object base) {
        Object storage = base instanceof Packer packer ? packer.storage() : base;
        return storage instanceof MemorySegment segment ? segment : null;
    }
}
