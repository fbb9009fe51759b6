package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Pending;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Blocking work on a virtual thread, as a request. So the program's code in it never runs under the engine's lock. */
public final class Background<T extends @Nullable Object> extends Operation {
    /** Published by {@link #complete}. */
    private @Nullable T result;

    private Background(Context context, String name) {
        super(context, name);
    }

    @SuppressWarnings("NullAway") // the result is read only after the work has returned it
    public static <T extends @Nullable Object> Pending<T> start(Context context, String name, Supplier<T> work) {
        Background<T> operation = context.engine.start(new Background<T>(context, name));
        Thread.ofVirtual().name("jmpi-" + name).start(() -> operation.run(work));
        return new PendingValue<>(operation, () -> operation.result);
    }

    @Override
    void begin() {
        reset();
    }

    private void run(Supplier<T> work) {
        Failure problem = null;
        try {
            result = work.get();
        } catch (MpiException e) {
            problem = new Failure(e.errorClass(), e.peer().orElse(-1), detailOf(e), e.getCause());
        } catch (RuntimeException | Error e) {
            problem = new Failure(ErrorClass.OTHER, -1, e.toString(), e);
        }
        failure = problem;
        context.engine.runLocked(this::complete);
    }

    /** The message without the operation and the ranks, which are put in front again when it is thrown. */
    public static String detailOf(MpiException failure) {
        String message = String.valueOf(failure.getMessage());
        return failure.operation().isPresent() ? message.substring(message.indexOf(": ") + 2) : message;
    }
}
