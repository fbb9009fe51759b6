package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import java.util.function.Supplier;

/** Two collectives as one, where the second cannot be prepared until the first is over. */
public final class Sequence extends Operation {
    private final Supplier<Execution> sequel;
    Execution current;
    private boolean inSequel;

    /** The supplier runs under the engine's lock, on whichever thread makes progress. */
    public Sequence(String name, Execution first, Supplier<Execution> sequel) {
        super(first.context, name);
        current = first;
        this.sequel = sequel;
    }

    @Override
    void begin() {
        reset();
        beginCurrent();
    }

    private void beginCurrent() {
        current.parent = this;
        current.begin();
    }

    @Override
    void partCompleted() {
        failure = current.failure;
        if (failure != null || inSequel) {
            complete();
            return;
        }
        inSequel = true;
        try {
            // Messages with one tag keep their order, so the two can share it.
            int tag = current.tag;
            current = sequel.get();
            current.tag = tag;
        } catch (ArithmeticException | OutOfMemoryError e) {
            // The peers have begun the second collective and cannot be told, so this rank cannot go on.
            Failure tooLarge = new Failure(ErrorClass.NO_MEM, -1, "the result does not fit an array on this heap", e);
            fail(tooLarge);
            context.engine.failLocked(tooLarge);
            complete();
            return;
        }
        beginCurrent();
    }
}
