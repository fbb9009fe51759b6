// Trains a logistic regression inside one Spark stage. Each task keeps its rows, and a step is one allreduce.
// Arguments: PARTITIONS [STEPS]. The cluster needs a free slot for each partition.

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.spark.MpiSpark;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

public final class TrainModel {
    private static final int ROWS = 10_000;
    private static final double[] TRUE_WEIGHTS = {2, -1, 0.5, 0};
    private static final int FEATURES = TRUE_WEIGHTS.length;

    private TrainModel() {}

    public static void main(String[] args) {
        int partitions = args.length > 0 ? Integer.parseInt(args[0]) : 2;
        int steps = args.length > 1 ? Integer.parseInt(args[1]) : 500;
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("TrainModel"))) {
            List<Integer> ids = IntStream.range(0, ROWS).boxed().toList();
            JavaRDD<double[]> rows = spark.parallelize(ids, partitions).map(TrainModel::row);

            double[] weights = MpiSpark.mapPartitions(rows, (world, mine) -> train(world, mine, steps))
                    .first();

            StringBuilder text = new StringBuilder("weights:");
            for (double weight : weights) {
                text.append(String.format(Locale.ROOT, " %.6f", weight));
            }
            System.out.println(text);
        }
    }

    /** Made-up features, and then a label of 0 or 1. */
    private static double[] row(int id) {
        SplittableRandom random = new SplittableRandom(id);
        double[] row = new double[FEATURES + 1];
        for (int i = 0; i < FEATURES; i++) {
            row[i] = random.nextGaussian();
        }
        row[FEATURES] = random.nextDouble() < predict(TRUE_WEIGHTS, row) ? 1 : 0;
        return row;
    }

    private static double predict(double[] weights, double[] row) {
        double sum = 0;
        for (int i = 0; i < FEATURES; i++) {
            sum += weights[i] * row[i];
        }
        return 1 / (1 + Math.exp(-sum));
    }

    /** All ranks end with the same weights, and rank 0 returns them. */
    private static List<double[]> train(Comm world, Iterator<double[]> partition, int steps) {
        List<double[]> rows = new ArrayList<>();
        partition.forEachRemaining(rows::add);
        int total = world.allreduce(rows.size(), Op.SUM);
        if (world.rank() == 0) {
            System.out.println("training on " + total + " rows");
        }
        double[] weights = new double[FEATURES];
        for (int step = 0; step < steps; step++) {
            double[] gradient = new double[FEATURES];
            for (double[] row : rows) {
                double error = predict(weights, row) - row[FEATURES];
                for (int i = 0; i < FEATURES; i++) {
                    gradient[i] += error * row[i];
                }
            }
            world.allreduce(Buf.of(gradient), Op.SUM);
            for (int i = 0; i < FEATURES; i++) {
                weights[i] -= gradient[i] / total;
            }
        }
        return world.rank() == 0 ? List.of(weights) : List.of();
    }
}
