package io.jmpi.bench.suite;

import io.jmpi.bench.result.Measurement;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;

/**
 * A benchmark.
 *
 * @param explanation of its figure, for the table's heading
 * @param collective the X of the setting {@code jmpi.collective.X} that it depends on, or empty
 * @param series its curves over the sizes
 */
record Definition(String name, String explanation, Sweep sweep, String collective, List<Series> series) {
    interface Series {
        /** All ranks call it together. It may give no result, or several. */
        List<Measurement> measure(Point point, Sampler sampler);
    }

    /** How a figure follows from the time of one operation. */
    record Figure(String unit, ToDoubleBiFunction<Point, Double> ofMicros) {
        static final Figure MICROS = new Figure("us", (_, micros) -> micros);

        /** A rate of so much for each operation, where 1 stands for one unit in a microsecond. */
        static Figure rate(String unit, ToDoubleFunction<Point> amount) {
            return new Figure(unit, (point, micros) -> amount.applyAsDouble(point) / micros);
        }

        List<Measurement> of(Point point, Timing timing) {
            return List.of(
                    timing.toMeasurement(point, "", ofMicros.applyAsDouble(point, timing.medianMicros()), unit, null));
        }
    }

    static Definition timed(
            String name, String explanation, Sweep sweep, Figure figure, Function<Point, Kernel> kernel) {
        Series series = (point, sampler) -> figure.of(point, sampler.measure(point, kernel.apply(point)));
        return new Definition(name, explanation, sweep, "", List.of(series));
    }

    Definition of(CollectiveCall call) {
        return new Definition(name, explanation, sweep, call.setting(), series);
    }
}
