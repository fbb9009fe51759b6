package io.jmpi.spark;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskInterruptListener;
import org.jspecify.annotations.Nullable;

/** One task as a rank. Spark kills a task by marking it, so one that waits in jmpi would go on holding the slot that a rerun needs. */
final class RankTask implements TaskInterruptListener {
    // Under this object's monitor. At most one of these two is set.
    private @Nullable Thread joining = Thread.currentThread();
    private @Nullable Comm world;

    private boolean stopped;

    private RankTask() {}

    static <T, R> List<R> run(Iterator<T> rows, Map<String, String> settings, PartitionBody<T, R> body)
            throws Exception {
        BarrierTaskContext context = BarrierTaskContext.get();
        RankTask task = new RankTask();
        context.addTaskInterruptListener(task);
        try (MpiSession session = Mpi.join(context.partitionId(), context::allGather, settings)) {
            task.watch(session.world());
            try {
                return new ArrayList<>(body.run(session.world(), rows));
            } catch (Throwable failure) {
                task.stop();
                throw failure;
            }
        } finally {
            task.watch(null);
        }
    }

    private synchronized void watch(@Nullable Comm joined) {
        joining = null;
        world = joined;
        if (stopped) {
            stop(); // the join may have been past its last look at the interrupt
        }
    }

    @Override
    public void onTaskInterrupted(TaskContext context, String reason) {
        stop();
    }

    private synchronized void stop() {
        stopped = true;
        if (joining != null) {
            joining.interrupt();
        } else if (world != null) {
            try {
                world.abort(1);
            } catch (MpiException _) {
                // That is how a joined session aborts. Spark reports the first failure.
            }
        }
    }
}
