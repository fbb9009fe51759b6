package io.jmpi.spark;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import scala.Function1;
import scala.Tuple2;

/**
 * Runs a function on all partitions at once, as the ranks of one job. It is a barrier stage, so the cluster needs a free
 * slot for each partition. If a rank fails, the stage fails, and Spark runs it again as a whole.
 *
 * {@snippet :
 * JavaRDD<Long> totals = MpiSpark.mapPartitions(numbers, (world, rows) -> {
 *     long sum = 0;
 *     while (rows.hasNext()) sum += rows.next();
 *     return List.of(world.allreduce(sum, Op.SUM));
 * });
 * }
 */
public final class MpiSpark {
    private MpiSpark() {}

    /** Each partition of the result holds what that rank returned. Like any transformation, it runs at the first action. */
    public static <T, R> JavaRDD<R> mapPartitions(JavaRDD<T> rows, PartitionBody<T, R> body) {
        return mapPartitions(rows, Map.of(), body);
    }

    /** The same, with settings of jmpi that override the executors' system properties and environment. */
    public static <T, R> JavaRDD<R> mapPartitions(
            JavaRDD<T> rows, Map<String, String> settings, PartitionBody<T, R> body) {
        Map<String, String> serializable = Map.copyOf(settings);
        // Spark reruns a barrier stage only if a shuffle follows it. This one keeps each rank's results in place.
        return asBarrierStage(rows)
                .mapPartitionsToPair(partition -> List.of(
                                new Tuple2<>(TaskContext.getPartitionId(), RankTask.run(partition, serializable, body)))
                        .iterator())
                .partitionBy(new HashPartitioner(rows.getNumPartitions()))
                .flatMap(results -> results._2().iterator());
    }

    /** As for a {@link JavaRDD}. The encoder is that of the results. */
    public static <T, R> Dataset<R> mapPartitions(Dataset<T> rows, Encoder<R> encoder, PartitionBody<T, R> body) {
        return mapPartitions(rows, encoder, Map.of(), body);
    }

    /** The same, with settings of jmpi. */
    public static <T, R> Dataset<R> mapPartitions(
            Dataset<T> rows, Encoder<R> encoder, Map<String, String> settings, PartitionBody<T, R> body) {
        return rows.sparkSession()
                .createDataset(mapPartitions(rows.javaRDD(), settings, body).rdd(), encoder);
    }

    private static <T> JavaRDD<T> asBarrierStage(JavaRDD<T> rows) {
        var unchanged =
                (Function1<scala.collection.Iterator<T>, scala.collection.Iterator<T>> & Serializable) all -> all;
        return rows.rdd()
                .barrier()
                .mapPartitions(unchanged, false, rows.classTag())
                .toJavaRDD();
    }
}
