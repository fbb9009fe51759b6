package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import java.util.function.Supplier;

/** Two collectives as one, where the second cannot be prepared until the first is over. A further start runs only the second. */
public class Sequence extends Operation {
    private final Supplier<Execution> sequel;
    private Execution current;
    private boolean inSequel;

    /** The supplier runs under the engine's lock, on whichever thread makes progress. */
    public Sequence(String name, Execution first, Supplier<Execution> sequel) {
        super(first.space, name);
        current = first;
        this.sequel = sequel;
    }

    /** The first collective, and then the second. */
    public Execution current() {
        return current;
    }

    boolean isInSequel() {
        return inSequel;
    }

    /** The one that stands for the program's call. */
    public Execution shown() {
        return current;
    }

    /** Under the engine's lock: it will not be started again. */
    public void close() {}

    @Override
    public void begin() {
        reset();
        current.origin = origin;
        current.beginFor(this);
    }

    @Override
    protected void partCompleted() {
        fail(current.failure());
        if (failure() != null || inSequel) {
            complete();
            return;
        }
        inSequel = true;
        try {
            Execution first = current;
            current = sequel.get();
            current.follow(first);
            current.origin = origin;
        } catch (ArithmeticException | OutOfMemoryError e) {
            // The peers have begun the second collective and cannot be told, so this rank cannot go on.
            Failure tooLarge = new Failure(ErrorClass.NO_MEM, -1, "the result does not fit an array on this heap", e);
            fail(tooLarge);
            Context.of(this).engine.fail(tooLarge);
            complete();
            return;
        }
        current.beginFor(this);
    }
}
