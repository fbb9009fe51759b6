package io.jmpi;

/**
 * A request that yields a value.
 *
 * @param <T> the value's type
 */
public interface Pending<T> extends Request {
    /** Waits as {@link #await()} does, and returns the value. */
    T get();
}
