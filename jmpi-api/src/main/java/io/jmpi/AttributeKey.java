package io.jmpi;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The key under which a library keeps a value on communicators. Keys are equal only to themselves, and ranks that are
 * threads may share one. Callbacks run on the thread of the call that causes them, may call jmpi, and what they throw
 * leaves that call.
 *
 * @param <T> the value's type
 */
public final class AttributeKey<T> {
    private final String name;
    private final BiFunction<Comm, T, @Nullable T> onCopy;
    private final BiConsumer<Comm, T> onDelete;

    /** A key whose values are not copied by {@code dup} and need no cleaning up. The name is for messages only. */
    public AttributeKey(String name) {
        this(name, (_, _) -> null, (_, _) -> {});
    }

    /**
     * A key with callbacks.
     *
     * @param onCopy given the communicator that is being duplicated, returns the duplicate's value, or null for none
     * @param onDelete runs before a value is replaced or removed, or its communicator closed; if it throws, the value stays
     */
    public AttributeKey(String name, BiFunction<Comm, T, @Nullable T> onCopy, BiConsumer<Comm, T> onDelete) {
        this.name = name;
        this.onCopy = onCopy;
        this.onDelete = onDelete;
    }

    /** The copy callback. */
    public BiFunction<Comm, T, @Nullable T> onCopy() {
        return onCopy;
    }

    /** The delete callback. */
    public BiConsumer<Comm, T> onDelete() {
        return onDelete;
    }

    @Override
    public String toString() {
        return name;
    }
}
