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
    volatile Map<String, String> info = Map.of();

    /** Oldest first. */
    private final SequencedMap<AttributeKey<?>, Object> values = new LinkedHashMap<>();

    synchronized void addInfo(Map<String, String> hints) {
        Map<String, String> merged = new TreeMap<>(info);
        merged.putAll(Map.copyOf(hints));
        info = Collections.unmodifiableMap(merged);
    }

    @SuppressWarnings("unchecked") // only put stores values, each under a key of its type
    synchronized <T> Optional<T> get(AttributeKey<T> key) {
        return Optional.ofNullable((T) values.get(key));
    }

    <T> void set(Comm owner, AttributeKey<T> key, T value) {
        Objects.requireNonNull(value, "an attribute's value");
        remove(owner, key);
        put(key, value);
    }

    <T> void remove(Comm owner, AttributeKey<T> key) {
        Optional<T> value = get(key);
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
            remove(owner, key);
        }
    }

    /** What the copy callbacks give a duplicate of the owner. */
    Labels copyAttributes(Comm owner) {
        List<AttributeKey<?>> keys;
        synchronized (this) {
            keys = List.copyOf(values.keySet());
        }
        Labels copy = new Labels();
        for (AttributeKey<?> key : keys) {
            copyTo(copy, owner, key);
        }
        return copy;
    }

    private <T> void copyTo(Labels copy, Comm owner, AttributeKey<T> key) {
        get(key).map(value -> key.onCopy().apply(owner, value)).ifPresent(value -> copy.put(key, value));
    }

    /** Sets up a duplicate's, with the result of {@link #copyAttributes}. */
    synchronized void inherit(Labels copied, Map<String, String> hints) {
        values.putAll(copied.values);
        addInfo(hints);
    }

    private synchronized <T> void put(AttributeKey<T> key, T value) {
        values.putLast(key, value);
    }

    private synchronized @Nullable AttributeKey<?> newest() {
        Map.Entry<AttributeKey<?>, Object> last = values.lastEntry();
        return last == null ? null : last.getKey();
    }
}
