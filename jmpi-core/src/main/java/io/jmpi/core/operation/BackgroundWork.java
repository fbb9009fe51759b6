package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Pending;
import io.jmpi.Status;
import io.jmpi.core.protocol.MessageStatus;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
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

    private boolean wasCancelled;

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

    /** The work is the program's. Cancelling it runs the program's callbacks, so that does not go through the engine. */
    public static <T extends @Nullable Object> Pending<T> ofFuture(
            Context context, String name, CompletableFuture<T> future) {
        BackgroundWork<T> background = new BackgroundWork<>(context, name, false, false);
        var _ = future.whenComplete((value, thrown) ->
                background.end(value, thrown instanceof CompletionException ? thrown.getCause() : thrown));
        return new PendingValue<>(background.request, future::join) {
            @Override
            public void cancel() {
                future.cancel(true);
            }
        };
    }

    /** Does the work, without the lock, and completes the request. */
    public void perform(Supplier<T> work) {
        T value = null;
        Throwable thrown = null;
        try {
            value = work.get();
        } catch (RuntimeException | Error e) {
            thrown = e instanceof CancellationException
                    ? new CompletionException(e)
                    : e; // nobody has cancelled this work
        }
        end(value, thrown);
    }

    private void end(@Nullable T value, @Nullable Throwable thrown) {
        result = value;
        wasCancelled = thrown instanceof CancellationException;
        if (thrown instanceof MpiException e) {
            fail(Failure.of(e));
        } else if (thrown != null && !wasCancelled) {
            fail(new Failure(
                    thrown instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.OTHER,
                    -1,
                    thrown.toString(),
                    thrown));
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
        return wasCancelled ? MessageStatus.CANCELLED : result instanceof Status status ? status : super.status();
    }
}
