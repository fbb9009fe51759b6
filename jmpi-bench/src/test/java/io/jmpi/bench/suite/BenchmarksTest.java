package io.jmpi.bench.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.bench.result.Measurement;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BenchmarksTest {
    private static final PrintStream NOWHERE = new PrintStream(OutputStream.nullOutputStream());

    static final class Results implements Listener {
        final Map<String, String> facts = new HashMap<>();
        final List<Measurement> rows = new ArrayList<>();

        @Override
        public void described(Map<String, String> system, Map<String, String> settings) {
            facts.putAll(system);
            facts.putAll(settings);
        }

        @Override
        public void measured(Measurement measurement) {
            rows.add(measurement);
        }

        Measurement row(String benchmark) {
            return rows.stream()
                    .filter(row -> row.benchmark().equals(benchmark))
                    .findFirst()
                    .orElseThrow();
        }
    }

    static Selection validated(List<String> benchmarks, int bytes, String memory) {
        return new Selection(benchmarks, List.of(bytes), List.of(memory), "", 1, true, false);
    }

    @Test
    void benchmarksPassValidationOnAnOddNumberOfRanks() {
        List<String> names =
                Catalog.expand(List.of("point-to-point", "collectives", "one-sided", "guidelines", "mpbench"));
        Results results = new Results();
        Mpi.runThreads(3, world -> Suite.run(world, validated(names, 1000, "array"), results, NOWHERE, NOWHERE));

        assertEquals(
                names,
                results.rows.stream().map(Measurement::benchmark).distinct().toList());
        for (Measurement row : results.rows) {
            Double p99 = row.p99Micros();
            assertTrue(
                    row.samples() >= 3 && row.medianMicros() > 0 && p99 != null && p99 >= row.medianMicros(),
                    row::toString);
            assertEquals(
                    row.benchmark().equals("guidelines") ? Boolean.valueOf(row.value() <= 1.25) : null, row.passed());
        }
        assertBytesPerOperation(1000, 1, results.row("bandwidth"));
        assertBytesPerOperation(2000, 1, results.row("bibandwidth"));
        assertBytesPerOperation(1000, 1024e-6, results.row("mpbench-bandwidth"));
        assertBytesPerOperation(996, 1024e-6, results.row("mpbench-alltoall"));
    }

    @Test
    void idleReportsOneRowOfProcessorTime() {
        Results results = new Results();
        Mpi.runThreads(3, world -> Suite.run(world, validated(List.of("idle"), 4, "array"), results, NOWHERE, NOWHERE));
        assertEquals(
                List.of("idle 3 0 5 us"),
                results.rows.stream()
                        .map(row -> row.benchmark() + " " + row.ranks() + " " + row.bytes() + " " + row.samples() + " "
                                + row.unit())
                        .toList());
    }

    private static void assertBytesPerOperation(int bytes, double megabytesPerUnit, Measurement row) {
        assertEquals(bytes, row.value() * megabytesPerUnit * row.medianMicros(), 1e-6, row::toString);
    }

    static List<String> benchmarksThatMoveData() {
        return Catalog.names().stream()
                .filter(name -> !name.equals("barrier") && !name.equals("idle"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("benchmarksThatMoveData")
    void aCorruptedBufferFailsValidation(String benchmark) {
        Queue<String> failures = new ConcurrentLinkedQueue<>();
        Results results = new Results();
        assertThrows(
                RuntimeException.class,
                () -> Mpi.runThreads(2, world -> {
                    try {
                        Suite.run(
                                corrupting(world),
                                validated(List.of(benchmark), 64, "native"),
                                results,
                                NOWHERE,
                                NOWHERE);
                    } catch (ValidationFailure e) {
                        failures.add(String.valueOf(e.getMessage()));
                        throw e;
                    }
                }));
        String place = benchmark.equals("fetch-and-op") ? "4 on rank [01]: offset 0" : "64 on rank [01]: offset \\d+";
        assertTrue(
                String.valueOf(failures.peek())
                        .matches("validation failed in " + benchmark + " at size " + place + " holds .*"),
                failures::toString);
        assertEquals(List.of(), results.rows);
    }

    /** Damages the last int of every buffer from its arenas, after each allreduce. */
    private static Comm corrupting(Comm world) {
        List<MemorySegment> buffers = new ArrayList<>();
        InvocationHandler handler = (_, method, arguments) -> {
            Object result;
            try {
                result = method.invoke(world, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
            if (method.getName().equals("allreduce")) {
                for (MemorySegment buffer : buffers) {
                    if (buffer.byteSize() > 0 && buffer.scope().isAlive()) {
                        buffer.set(ValueLayout.JAVA_INT, buffer.byteSize() - Integer.BYTES, 0xBAD);
                    }
                }
            }
            return result instanceof Arena arena ? recording(arena, buffers) : result;
        };
        return (Comm) Proxy.newProxyInstance(Comm.class.getClassLoader(), new Class<?>[] {Comm.class}, handler);
    }

    private static Arena recording(Arena arena, List<MemorySegment> buffers) {
        return new Arena() {
            @Override
            public MemorySegment allocate(long bytes, long alignment) {
                buffers.add(arena.allocate(bytes, alignment));
                return buffers.getLast();
            }

            @Override
            public MemorySegment.Scope scope() {
                return arena.scope();
            }

            @Override
            public void close() {
                arena.close();
            }
        };
    }
}
