package io.jmpi.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Op;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A training step with hardly any computation, by Spark's own means and by allreduce. scripts/spark-benchmark runs it. */
class StepBenchmark {
    private static final int DOUBLES = 1_000_000;
    private static final int STEPS = 40;

    @Test
    void run(@TempDir Path home) throws Exception {
        try (Cluster cluster = new Cluster(home)) {
            cluster.startStandalone();
            System.out.print(cluster.submit(Steps.class).await());
        }
    }

    public static final class Steps {
        private Steps() {}

        /** Each step adds each partition's number to every weight. */
        public static void main(String[] args) {
            try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("steps"))) {
                JavaRDD<Integer> rows = spark.parallelize(List.of(1, 2), 2).cache();
                assertEquals(2, rows.count());
                System.out.println("milliseconds: the median of the last " + STEPS / 2 + " steps, and all " + STEPS
                        + " with their set-up");
                report("treeAggregate and broadcast", () -> bySpark(spark, rows));
                report("allreduce, shared memory", () -> byJmpi(rows, "auto"));
                report("allreduce, jmpi's TCP", () -> byJmpi(rows, "tcp"));
            }
        }

        private static void report(String name, Supplier<long[]> steps) {
            long start = System.nanoTime();
            long[] warm = Arrays.stream(steps.get()).skip(STEPS / 2).sorted().toArray();
            long all = System.nanoTime() - start;
            System.out.printf(Locale.ROOT, "%-28s %8.1f %8.0f%n", name, warm[warm.length / 2] / 1e6, all / 1e6);
        }

        private static double[] addGradient(double[] gradient, double[] weights, int row) {
            for (int i = 0; i < DOUBLES; i++) {
                gradient[i] += Math.min(weights[i], 0) + row;
            }
            return gradient;
        }

        private static double[] add(double[] into, double[] more) {
            for (int i = 0; i < DOUBLES; i++) {
                into[i] += more[i];
            }
            return into;
        }

        /** The sum starts as null, so that Spark need not send zeros to each task. */
        private static long[] bySpark(JavaSparkContext spark, JavaRDD<Integer> rows) {
            double[] weights = new double[DOUBLES];
            long[] nanos = new long[STEPS];
            for (int step = 0; step < STEPS; step++) {
                long start = System.nanoTime();
                Broadcast<double[]> shared = spark.broadcast(weights.clone());
                double[] gradient = rows.treeAggregate(
                        (double[]) null,
                        (sum, row) -> addGradient(sum == null ? new double[DOUBLES] : sum, shared.value(), row),
                        (one, other) -> one == null ? other : other == null ? one : add(one, other));
                add(weights, gradient);
                shared.destroy(false);
                nanos[step] = System.nanoTime() - start;
            }
            assertEquals(3.0 * STEPS, weights[DOUBLES - 1]);
            return nanos;
        }

        private static long[] byJmpi(JavaRDD<Integer> rows, String transport) {
            PartitionBody<Integer, long[]> training = (world, mine) -> {
                int row = mine.next();
                double[] weights = new double[DOUBLES];
                long[] nanos = new long[STEPS];
                for (int step = 0; step < STEPS; step++) {
                    long start = System.nanoTime();
                    double[] gradient = addGradient(new double[DOUBLES], weights, row);
                    world.allreduce(Buf.of(gradient), Op.SUM);
                    add(weights, gradient);
                    nanos[step] = System.nanoTime() - start;
                }
                assertEquals(3.0 * STEPS, weights[DOUBLES - 1]);
                return List.of(nanos);
            };
            return MpiSpark.mapPartitions(rows, Map.of("jmpi.transport", transport), training)
                    .first();
        }
    }
}
