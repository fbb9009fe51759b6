package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request for blocking work that another thread does. */
public final class Errand extends Operation {
    /** For work that moves no data. */
    public static final Status NO_STATUS = MessageStatus.EMPTY;

    private Status result = NO_STATUS;

    private final boolean writes;

    /** If it {@code writes}, its failure loses data, and so is reported even if the program never waits. */
    public Errand(Context context, String name, boolean writes) {
        super(context, name);
        this.writes = writes;
    }

    /**
     * Waits for the writes that were started on the context, or on any if it is null. Throws the first failure among
     * those that the program has not been told of.
     */
    public static void settleWrites(Engine engine, @Nullable Context only) {
        List<Errand> due = engine.locked(() -> {
            List<Errand> all = new ArrayList<>(engine.unsettledWrites);
            all.removeIf(write -> only != null && !write.context.equals(only));
            all.forEach(engine.unsettledWrites::remove);
            return all;
        });
        for (Errand write : due) {
            Closing.await(write.context, "the session, with a file's write unfinished", write);
        }
        for (Errand write : due) {
            Failure why = write.failure;
            if (why != null && write.isActive()) {
                String detail = "a " + write.name + " that nobody waited for has failed: " + why.detail();
                throw new MpiException(why.errorClass(), "close", write.context.rank(), -1, detail, why.cause());
            }
        }
    }

    /** Does the work of a started errand, without the lock, and completes it. */
    public void perform(Supplier<Status> work) {
        try {
            result = work.get();
        } catch (MpiException e) {
            fail(new Failure(e.errorClass(), e.peer().orElse(-1), Background.detailOf(e), e));
        } catch (RuntimeException | Error e) {
            fail(new Failure(
                    e instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.OTHER, -1, e.toString(), e));
        }
        context.engine.runLocked(() -> {
            if (failure == null) {
                context.engine.unsettledWrites.remove(this);
            }
            complete();
        });
    }

    @Override
    void begin() {
        reset();
        if (writes) {
            context.engine.unsettledWrites.add(this);
        }
    }

    /** The work goes on, as that of a matched message does. */
    @Override
    void withdraw() {}

    @Override
    Status status() {
        return result;
    }
}
