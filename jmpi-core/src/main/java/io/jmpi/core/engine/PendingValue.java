package io.jmpi.core.engine;

import io.jmpi.Pending;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation whose result is read once it is over. */
public final class PendingValue<T extends @Nullable Object> extends RequestView implements Pending<T> {
    private final Supplier<T> result;

    public PendingValue(Operation operation, Supplier<T> result) {
        super(operation);
        this.result = result;
    }

    @Override
    public T get() {
        await();
        return result.get();
    }
}
