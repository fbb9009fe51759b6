package io.jmpi.spi;

import io.jmpi.Request;
import io.jmpi.Status;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What {@link RequestSets} needs of every request. A class, because a cast to one is cheaper than to an interface. */
public abstract class RuntimeRequest implements Request {
    @Override
    public final CompletableFuture<Status> toFuture() {
        CompletableFuture<Status> future = new CompletableFuture<>();
        Runnable wait = () -> {
            try {
                future.complete(await());
            } catch (RuntimeException | Error e) {
                future.completeExceptionally(e);
            }
        };
        if (isOver()) {
            wait.run();
        } else {
            Thread.ofVirtual().name("jmpi-future").start(wait);
        }
        return future;
    }

    /** Whether no wait or test has reported the request since it started. */
    public abstract boolean isActive();

    /** Whether the operation is over, well or badly. Reports nothing and makes no progress. */
    public abstract boolean isOver();

    public abstract boolean hasFailed();

    /** Runs one progress step of the request's rank. */
    public abstract void progress();

    /** Waits until an active one among the requests, which must all belong to this one's rank, is over. */
    public abstract void awaitOneOf(@Nullable Request[] requests);
}
