package io.jmpi.core.bootstrap;

/** What Spark says of the calling thread, which no variable shows. It asks by reflection, since most JVMs have no Spark. */
final class SparkTask {
    private SparkTask() {}

    static boolean isOneOfABarrierStage() {
        Thread thread = Thread.currentThread();
        if (!thread.getName().startsWith("Executor task launch worker")) {
            return false;
        }
        try {
            Class<?> contexts = Class.forName("org.apache.spark.TaskContext", false, thread.getContextClassLoader());
            Object task = contexts.getMethod("get").invoke(null);
            return task != null
                    && task.getClass().getSimpleName().equals("BarrierTaskContext")
                    && (int) contexts.getMethod("numPartitions").invoke(task) > 1;
        } catch (ReflectiveOperationException _) {
            return false;
        }
    }
}
