package io.jmpi.core.operation;

import io.jmpi.core.settings.Warnings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The memory of a rank's open windows, and the descriptors of its open files. A failed job can close neither in the usual way. */
public final class Holdings {
    private final Set<AutoCloseable> open = ConcurrentHashMap.newKeySet();

    Holdings() {}

    public void add(AutoCloseable resource) {
        open.add(resource);
    }

    /** Returns whether it is still the caller's to close. */
    public boolean remove(AutoCloseable resource) {
        return open.remove(resource);
    }

    /** For a rank whose process lives on, once its engine has closed. */
    public void closeAll() {
        for (AutoCloseable resource : List.copyOf(open)) {
            try {
                if (open.remove(resource)) {
                    resource.close();
                }
            } catch (Exception e) {
                Warnings.give("a window or a file that was left open cannot be closed: " + e);
            }
        }
    }
}
