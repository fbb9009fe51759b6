package io.jmpi.core.comm;

import io.jmpi.AttributeKey;
import io.jmpi.Comm;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The values that libraries keep on one communicator, oldest first. Callbacks run with no lock held. */
final class Attributes {
    private final SequencedMap<AttributeKey<?>, Object> values = new LinkedHashMap<>();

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
    void removeAll(Comm owner) {
        for (AttributeKey<?> key; (key = newest()) != null; ) {
            remove(owner, key);
        }
    }

    /** What the copy callbacks give a duplicate of the owner. */
    Attributes copy(Comm owner) {
        List<AttributeKey<?>> keys;
        synchronized (this) {
            keys = List.copyOf(values.keySet());
        }
        Attributes copy = new Attributes();
        for (AttributeKey<?> key : keys) {
            copyTo(copy, owner, key);
        }
        return copy;
    }

    private <T> void copyTo(Attributes copy, Comm owner, AttributeKey<T> key) {
        get(key).map(value -> key.onCopy().apply(owner, value)).ifPresent(value -> copy.put(key, value));
    }

    private synchronized <T> void put(AttributeKey<T> key, T value) {
        values.putLast(key, value);
    }

    private synchronized @Nullable AttributeKey<?> newest() {
        Map.Entry<AttributeKey<?>, Object> last = values.lastEntry();
        return last == null ? null : last.getKey();
    }
}
