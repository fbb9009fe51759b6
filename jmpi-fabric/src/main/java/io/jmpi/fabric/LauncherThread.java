package io.jmpi.fabric;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks, which must not throw, in order on a thread that lives only while there are any. A pool would do, but its
 * classes would delay a job's first message.
 */
final class LauncherThread implements Executor, Runnable {
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private boolean running;

    @Override
    public synchronized void execute(Runnable task) {
        tasks.addLast(task);
        if (!running) {
            Thread thread = new Thread(null, this, "jmpi-fabric-launcher", 0, false);
            thread.setDaemon(true);
            thread.start();
            running = true;
        }
    }

    @Override
    public void run() {
        for (Runnable task = next(); task != null; task = next()) {
            task.run();
        }
    }

    private synchronized @Nullable Runnable next() {
        running = !tasks.isEmpty();
        return tasks.pollFirst();
    }
}
