package io.jmpi.core.file;

import io.jmpi.Status;
import io.jmpi.core.engine.Context;
import io.jmpi.core.engine.Errand;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs non-blocking calls in order, on a thread that exists only while there is work. */
final class Lane {
    private final Context context;
    private final ThreadPoolExecutor worker;
    private volatile CompletableFuture<Void> last = CompletableFuture.allOf();

    Lane(Context context) {
        this.context = context;
        worker = new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name("jmpi-file-" + context.rank()).factory());
    }

    Errand start(Access access, Supplier<Status> work) {
        return start(new Errand(context, access.operation(), access.writes()), work);
    }

    Errand start(String operation, Runnable work) {
        Errand errand = new Errand(context, operation, false);
        return start(errand, () -> {
            work.run();
            return Errand.NO_STATUS;
        });
    }

    private synchronized Errand start(Errand errand, Supplier<Status> work) {
        context.engine().start(errand);
        last = CompletableFuture.runAsync(() -> errand.perform(work), worker);
        return errand;
    }

    /** Waits for all that was started, deferring interrupts. */
    void drain() {
        last.join();
    }

    void close() {
        worker.shutdown();
    }
}
