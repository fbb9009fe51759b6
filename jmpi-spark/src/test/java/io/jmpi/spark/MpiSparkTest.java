package io.jmpi.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("process")
class MpiSparkTest {
    private static final boolean LONG_FORMS =
            Boolean.getBoolean("jmpitest.all") || Boolean.getBoolean("jmpitest.cluster");

    @TempDir
    Path home;

    @Test
    void tasksOfOneJvmAreRanks() throws Exception {
        try (Cluster cluster = new Cluster(home)) {
            assertEquals("checked", cluster.submit(Checks.class).await().strip());
        }
    }

    @Test
    void theExampleSurvivesAKilledExecutorWithTheResultOfOnePartition() throws Exception {
        assumeTrue(LONG_FORMS, "runs with scripts/test --cluster");
        try (Cluster cluster = new Cluster(home)) {
            Path example = cluster.jarOf(Path.of("target/example-classes"));
            String steps = "30000";
            String alone = cluster.submit("TrainModel", example, "1", steps)
                    .await()
                    .lines()
                    .toList()
                    .getLast();
            assertTrue(alone.matches("weights: (1\\.9|2\\.0)\\d+ -(0\\.9|1\\.0)\\d+ 0\\.[45]\\d+ -?0\\.0\\d+"), alone);

            cluster.startStandalone();
            Cluster.Application training = cluster.submit("TrainModel", example, "2", steps);
            cluster.killAnExecutorAfter("training on");
            assertEquals(alone, training.await().strip());
            assertEquals(2, cluster.timesPrinted("training on 10000 rows"));
        }
    }

    public static final class Checks {
        private static final CountDownLatch RUNNING = new CountDownLatch(2);

        private Checks() {}

        public static void main(String[] args) throws Exception {
            try (SparkSession session = SparkSession.builder().getOrCreate()) {
                JavaRDD<Long> numbers = JavaSparkContext.fromSparkContext(session.sparkContext())
                        .parallelize(List.of(1L, 2L, 3L, 4L), 2);
                keepsResultsInPlace(numbers);
                takesDatasetsAndSettings(session);
                rerunsAfterAFailure(numbers);
                reportsTheFirstCause(numbers);
                freesTheSlotsOfACancelledJob(numbers);
                refusesToRunAlone(numbers);
            }
            System.out.println("checked");
        }

        private static long total(Comm world, Iterator<Long> rows) {
            long sum = 0;
            while (rows.hasNext()) {
                sum += rows.next();
            }
            return world.allreduce(sum, Op.SUM);
        }

        private static void keepsResultsInPlace(JavaRDD<Long> numbers) {
            JavaRDD<Long> results =
                    MpiSpark.mapPartitions(numbers, (world, rows) -> List.of((long) world.rank(), total(world, rows)));
            assertEquals(
                    List.of(List.of(0L, 10L), List.of(1L, 10L)),
                    results.glom().map(ArrayList::new).collect());
        }

        private static void takesDatasetsAndSettings(SparkSession session) {
            Dataset<String> results = MpiSpark.mapPartitions(
                    session.range(1, 5, 1, 2),
                    Encoders.STRING(),
                    Map.of("jmpi.transport", "tcp"),
                    (world, rows) -> List.of(
                            total(world, rows) + " over " + world.counters().get("tcp.connections.made")));
            assertEquals("10 over 1", results.first());
        }

        /** The other rank waits for a message, and holds a slot that the rerun needs. */
        private static void rerunsAfterAFailure(JavaRDD<Long> numbers) {
            JavaRDD<Integer> attempts = MpiSpark.mapPartitions(numbers, (world, _) -> {
                int attempt = TaskContext.get().stageAttemptNumber();
                if (attempt == 0 && world.rank() == 0) {
                    world.irecv(Buf.of(new int[1]), Comm.ANY_SOURCE, 0).await();
                } else if (attempt == 0) {
                    throw new IllegalStateException("once");
                }
                return List.of(attempt);
            });
            assertEquals(List.of(1, 1), attempts.collect());
        }

        private static void reportsTheFirstCause(JavaRDD<Long> numbers) {
            JavaRDD<Long> results = MpiSpark.mapPartitions(numbers, (world, rows) -> {
                if (world.rank() == 1) {
                    throw new IllegalStateException("a bad row");
                }
                return List.of(total(world, rows));
            });
            String message =
                    assertThrows(SparkException.class, results::collect).getMessage();
            assertTrue(message.contains("a bad row"), message);
        }

        /** The next check needs them. */
        private static void freesTheSlotsOfACancelledJob(JavaRDD<Long> numbers) throws InterruptedException {
            JavaFutureAction<Long> deadlocked = MpiSpark.mapPartitions(numbers, (world, _) -> {
                        RUNNING.countDown();
                        return List.of(
                                world.recv(new int[1], Comm.ANY_SOURCE, 0).tag());
                    })
                    .countAsync();
            RUNNING.await();
            assertTrue(deadlocked.cancel(false));
        }

        private static void refusesToRunAlone(JavaRDD<Long> numbers) {
            JavaRDD<String> refusals = MpiSpark.mapPartitions(
                    numbers,
                    (_, _) ->
                            List.of(assertThrows(MpiException.class, Mpi::init).getMessage()));
            assertTrue(refusals.first().contains("Mpi.join(task.partitionId()"));
        }
    }
}
