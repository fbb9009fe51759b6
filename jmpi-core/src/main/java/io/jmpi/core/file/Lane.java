package io.jmpi.core.file;

import io.jmpi.Status;
import io.jmpi.core.operation.BackgroundWork;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.OperationRequest;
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

    synchronized OperationRequest start(String operation, boolean writes, Supplier<Status> work) {
        BackgroundWork<Status> call = BackgroundWork.ofFile(context, operation, writes);
        last = CompletableFuture.runAsync(() -> call.perform(work), worker);
        return call.request;
    }

    /** Waits for all that was started, deferring interrupts. */
    void drain() {
        last.join();
    }

    void close() {
        worker.shutdown();
    }
}
