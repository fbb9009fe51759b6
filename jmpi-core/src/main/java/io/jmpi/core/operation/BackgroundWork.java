package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Pending;
import io.jmpi.Status;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Blocking work that another thread does, as a request. So the program's code in it never runs under the engine's lock. */
public final class BackgroundWork<T extends @Nullable Object> extends Operation {
    public final OperationRequest request;

    private final Context context;
    private final boolean ofFile;
    private final boolean writes;

    /** Published by {@link #complete}. */
    private @Nullable T result;

    private BackgroundWork(Context context, String name, boolean ofFile, boolean writes) {
        super(context, name);
        this.context = context;
        this.ofFile = ofFile;
        this.writes = writes;
        request = context.start(this);
    }

    /**
     * Starts the request of a file's call, which the caller must have some thread {@link #perform}. If that {@code writes},
     * its failure loses data, and so is reported even if the program never waits.
     */
    public static BackgroundWork<Status> ofFile(Context context, String name, boolean writes) {
        return new BackgroundWork<>(context, name, true, writes);
    }

    @SuppressWarnings("NullAway") // the result is read only after the work has returned it
    public static <T extends @Nullable Object> Pending<T> onVirtualThread(
            Context context, String name, Supplier<T> work) {
        BackgroundWork<T> background = new BackgroundWork<>(context, name, false, false);
        Thread.ofVirtual().name("jmpi-" + name).start(() -> background.perform(work));
        return new PendingValue<>(background.request, () -> background.result);
    }

    /** Does the work, without the lock, and completes the request. */
    public void perform(Supplier<T> work) {
        try {
            result = work.get();
        } catch (MpiException e) {
            fail(Failure.of(e));
        } catch (RuntimeException | Error e) {
            fail(new Failure(
                    e instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.OTHER, -1, e.toString(), e));
        }
        context.engine.runLocked(() -> {
            if (failure() == null) {
                context.home.unsettledWrites.remove(this);
            }
            complete();
        });
    }

    /**
     * Waits for the writes that were started on the context, or on any if it is null. Throws the first failure among
     * those that the program has not been told of.
     */
    public static void settleWrites(LocalRank home, @Nullable Context only) {
        List<BackgroundWork<?>> due = home.engine.locked(() -> {
            List<BackgroundWork<?>> all = new ArrayList<>(home.unsettledWrites);
            all.removeIf(write -> only != null && !write.context.equals(only));
            all.forEach(home.unsettledWrites::remove);
            return all;
        });
        for (BackgroundWork<?> write : due) {
            Closing.await(write.context, "the session, with a file's write unfinished", write);
        }
        for (BackgroundWork<?> write : due) {
            Failure why = write.failure();
            if (why != null && write.request.isActive()) {
                String detail = "a " + write.name + " that nobody waited for has failed: " + why.detail();
                throw why.withDetail(detail).exception("close", write.context.rank());
            }
        }
    }

    @Override
    public void begin() {
        if (writes) {
            context.home.unsettledWrites.add(this);
        }
    }

    /** A file's call goes on, as a matched message does. */
    @Override
    public void withdraw() {
        if (!ofFile) {
            super.withdraw();
        }
    }

    @Override
    public Status status() {
        return ofFile && result instanceof Status status ? status : super.status();
    }
}
