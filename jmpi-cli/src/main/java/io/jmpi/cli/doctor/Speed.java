package io.jmpi.cli.doctor;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.function.LongUnaryOperator;
import java.util.stream.DoubleStream;

/**
 * How fast one core of a host is.
 *
 * @param steps of a chain of integer arithmetic, in a second
 * @param copiedBytes from memory to memory, in a second
 */
record Speed(double steps, double copiedBytes) {
    /** Longer than a time slice, so that another process on the core shows. */
    private static final Duration SAMPLE = Duration.ofMillis(20);

    /** The first ones run before the JIT has compiled the work, which the median passes over. */
    private static final int SAMPLES = 9;

    private static final int STEPS_AT_ONCE = 20_000;

    /** Twice this is more than the cache of one core. */
    private static final long COPIED_BYTES = 64 << 20;

    private static final long COPIED_AT_ONCE = 4 << 20;

    static Speed measure() {
        double steps = STEPS_AT_ONCE * callsPerSecond(Speed::compute);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment from = arena.allocate(COPIED_BYTES).fill((byte) 1);
            MemorySegment to = arena.allocate(COPIED_BYTES);
            double copies = callsPerSecond(done -> {
                long offset = done % COPIED_BYTES;
                MemorySegment.copy(from, offset, to, offset, COPIED_AT_ONCE);
                return done + COPIED_AT_ONCE;
            });
            return new Speed(steps, COPIED_AT_ONCE * copies);
        }
    }

    private static long compute(long seed) {
        long state = seed;
        for (int step = 0; step < STEPS_AT_ONCE; step++) {
            state = (state ^ (state >>> 29)) * 6364136223846793005L + 1;
        }
        return state;
    }

    /** Each call gets the result of the last, and the last is used, so that the JIT can drop none. */
    private static double callsPerSecond(LongUnaryOperator work) {
        DoubleStream.Builder rates = DoubleStream.builder();
        long state = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            long start = System.nanoTime();
            long calls = 0;
            long nanos;
            do {
                state = work.applyAsLong(state);
                calls++;
                nanos = System.nanoTime() - start;
            } while (nanos < SAMPLE.toNanos());
            rates.add(calls * 1e9 / (nanos + (state & 1)));
        }
        return Quantiles.median(rates.build());
    }
}
