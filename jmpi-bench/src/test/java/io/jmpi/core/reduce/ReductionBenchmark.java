package io.jmpi.core.reduce;

import io.jmpi.datatype.ElementType;
import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time of one reduction. To see what vectorising gains, run it again with {@code -jvmArgs -XX:-UseSuperWord}. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
@State(Scope.Thread)
public class ReductionBenchmark {
    /** Slices rarely start at an array's first element. */
    private static final int OFFSET = 24;

    private static final int POLLUTING_ROUNDS = 3000;

    @Param({"double", "float", "long", "int"})
    public String type;

    @Param({"SUM", "MAX"})
    public String op;

    @Param({"8", "16384", "1048576"})
    public int bytes;

    private Reduction reduction;
    private MemorySegment segment;
    private Object input;
    private Object output;

    @Setup
    public void prepare() {
        ElementType<?> primitive = ElementType.ALL.stream()
                .filter(candidate -> candidate.toString().equals(type))
                .findFirst()
                .orElseThrow();
        reduction = Objects.requireNonNull(Reduction.of(PredefinedOp.valueOf(op), primitive), "undefined operator");
        segment = Arena.ofAuto().allocate(bytes, 64);
        input = array(primitive, OFFSET + bytes);
        output = array(primitive, OFFSET + bytes);
        polluteProfiles();
    }

    @Benchmark
    public void segmentInPlace() {
        reduction.apply(output, OFFSET, segment, 0, output, OFFSET, bytes);
    }

    @Benchmark
    public void segmentAndArray() {
        reduction.apply(segment, 0, input, OFFSET, output, OFFSET, bytes);
    }

    @Benchmark
    public void arraysInStep() {
        reduction.apply(input, OFFSET, output, OFFSET, output, OFFSET, bytes);
    }

    @Benchmark
    public void arraysOutOfStep() {
        reduction.apply(input, 0, output, OFFSET, output, OFFSET, bytes);
    }

    /** A real program has reduced scalars of several types, with several operators, before its first long array. */
    private static void polluteProfiles() {
        MemorySegment scalar = Arena.ofAuto().allocate(Long.BYTES);
        for (int round = 0; round < POLLUTING_ROUNDS; round++) {
            for (ElementType<?> type :
                    List.of(ElementType.DOUBLE, ElementType.FLOAT, ElementType.LONG, ElementType.INT)) {
                Object value = array(type, Long.BYTES);
                for (PredefinedOp op : List.of(PredefinedOp.SUM, PredefinedOp.MIN, PredefinedOp.MAX)) {
                    Reduction.of(op, type).apply(value, 0, scalar, 0, value, 0, type.size());
                }
            }
        }
    }

    private static Object array(ElementType<?> type, int bytes) {
        return Array.newInstance(type.arrayClass().componentType(), bytes >> type.shift());
    }
}
