package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Status;
import java.util.function.Supplier;

/** A request for blocking work that another thread does. */
public final class Errand extends Operation {
    private Status result = MessageStatus.EMPTY;

    public Errand(Context context, String name) {
        super(context, name);
    }

    /** Does the work of a started errand, without the lock, and completes it. */
    public void perform(Supplier<Status> work) {
        try {
            result = work.get();
        } catch (MpiException e) {
            // The request names the operation and the rank again.
            String message = String.valueOf(e.getMessage());
            String detail = e.operation().isPresent() ? message.substring(message.indexOf(": ") + 2) : message;
            fail(new Failure(e.errorClass(), e.peer().orElse(-1), detail, e));
        } catch (RuntimeException | Error e) {
            fail(new Failure(
                    e instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.OTHER, -1, e.toString(), e));
        }
        context.engine.lock.lock();
        try {
            complete();
        } finally {
            context.engine.lock.unlock();
        }
    }

    @Override
    void begin() {
        reset();
    }

    /** The work goes on, as that of a matched message does. */
    @Override
    void withdraw() {}

    @Override
    Status status() {
        return result;
    }
}
