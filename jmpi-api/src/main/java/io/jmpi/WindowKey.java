package io.jmpi;

import java.util.function.BiConsumer;

/**
 * The key under which a library keeps a value on windows, as an {@link AttributeKey} is for communicators.
 *
 * @param <T> the value's type
 */
public final class WindowKey<T> {
    private final String name;
    private final BiConsumer<Window, T> onDelete;

    /** A key whose values need no cleaning up. The name is for messages only. */
    public WindowKey(String name) {
        this(name, (_, _) -> {});
    }

    /**
     * A key with a callback.
     *
     * @param onDelete runs before a value is replaced or removed, and once its window has closed and no rank can reach the memory
     */
    public WindowKey(String name, BiConsumer<Window, T> onDelete) {
        this.name = name;
        this.onDelete = onDelete;
    }

    /** The delete callback. */
    public BiConsumer<Window, T> onDelete() {
        return onDelete;
    }

    @Override
    public String toString() {
        return name;
    }
}
