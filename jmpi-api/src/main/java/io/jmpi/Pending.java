package io.jmpi;

import org.jspecify.annotations.Nullable;

/**
 * A request that yields a value.
 *
 * @param <T> the value's type
 */
public interface Pending<T extends @Nullable Object> extends Request {
    /** Waits as {@link #await()} does, and returns the value. */
    T get();
}
