package io.jmpi.core.operation;

import io.jmpi.Pending;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation whose result is read once it is over. */
public class PendingValue<T extends @Nullable Object> extends RequestView implements Pending<T> {
    private final Supplier<T> result;

    public PendingValue(OperationRequest request, Supplier<T> result) {
        super(request);
        this.result = result;
    }

    @Override
    public final T get() {
        await();
        return result.get();
    }
}
