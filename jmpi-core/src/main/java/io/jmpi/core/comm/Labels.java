package io.jmpi.core.comm;

import io.jmpi.Comm;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a rank keeps on a communicator for the program: its name, hints and attributes. Any thread may call. */
final class Labels {
    volatile String name = "";

    private volatile Map<String, String> info = Map.of();
    private volatile @Nullable Attributes attributes;

    Map<String, String> info() {
        return info;
    }

    synchronized void addInfo(Map<String, String> hints) {
        Map<String, String> merged = new TreeMap<>(info);
        merged.putAll(Map.copyOf(hints));
        info = Collections.unmodifiableMap(merged);
    }

    synchronized Attributes attributes() {
        Attributes present = attributes;
        if (present == null) {
            present = new Attributes();
            attributes = present;
        }
        return present;
    }

    void deleteAttributes(Comm owner) {
        Attributes present = attributes;
        if (present != null) {
            present.removeAll(owner);
        }
    }

    @Nullable
    Attributes copyAttributes(Comm owner) {
        Attributes present = attributes;
        return present == null ? null : present.copy(owner);
    }

    /** Sets up a duplicate's. */
    void inherit(@Nullable Attributes copied, Map<String, String> hints) {
        attributes = copied;
        addInfo(hints);
    }
}
