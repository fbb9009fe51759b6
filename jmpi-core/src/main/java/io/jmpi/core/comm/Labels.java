package io.jmpi.core.comm;

import io.jmpi.AttributeKey;
import io.jmpi.Comm;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a rank keeps on a communicator for the program: its name, hints and attributes. Any thread may call. Callbacks run
 * with no lock held.
 */
final class Labels {
    volatile String name = "";

    /** Only addInfo writes it. */
    volatile Map<String, String> info = Map.of();

    /** Oldest first. */
    private final SequencedMap<AttributeKey<?>, Object> values = new LinkedHashMap<>();

    synchronized void addInfo(Map<String, String> hints) {
        Map<String, String> merged = new TreeMap<>(info);
        merged.putAll(Map.copyOf(hints));
        info = Collections.unmodifiableMap(merged);
    }

    @SuppressWarnings("unchecked") // each value is stored under a key of its type
    synchronized <T> Optional<T> attribute(AttributeKey<T> key) {
        return Optional.ofNullable((T) values.get(key));
    }

    <T> void setAttribute(Comm owner, AttributeKey<T> key, T value) {
        Objects.requireNonNull(value, "an attribute's value");
        removeAttribute(owner, key);
        synchronized (this) {
            values.putLast(key, value);
        }
    }

    <T> void removeAttribute(Comm owner, AttributeKey<T> key) {
        Optional<T> value = attribute(key);
        if (value.isPresent()) {
            key.onDelete().accept(owner, value.get());
            synchronized (this) {
                values.remove(key);
            }
        }
    }

    /** Newest first, and those too that the callbacks set meanwhile. */
    void removeAttributes(Comm owner) {
        for (AttributeKey<?> key; (key = newest()) != null; ) {
            removeAttribute(owner, key);
        }
    }

    /** What the copy callbacks give a duplicate of the owner. */
    Map<AttributeKey<?>, Object> copyAttributes(Comm owner) {
        List<AttributeKey<?>> keys;
        synchronized (this) {
            keys = List.copyOf(values.keySet());
        }
        Map<AttributeKey<?>, Object> copy = new LinkedHashMap<>();
        for (AttributeKey<?> key : keys) {
            copyTo(copy, owner, key);
        }
        return copy;
    }

    private <T> void copyTo(Map<AttributeKey<?>, Object> copy, Comm owner, AttributeKey<T> key) {
        attribute(key).map(value -> key.onCopy().apply(owner, value)).ifPresent(value -> copy.put(key, value));
    }

    /** Sets up a duplicate's, with the result of {@link #copyAttributes}. */
    synchronized void inherit(Map<AttributeKey<?>, Object> copied, Map<String, String> hints) {
        values.putAll(copied);
        addInfo(hints);
    }

    private synchronized @Nullable AttributeKey<?> newest() {
        Map.Entry<AttributeKey<?>, Object> last = values.lastEntry();
        return last == null ? null : last.getKey();
    }
}
