package io.jmpi.bench.suite;

/**
 * One rank's loop of a benchmark.
 *
 * @param operationsPerRepeat what the time of a repeat is divided by, such as the two ways of a round trip
 * @param leastRepeats in a sample, the same on all ranks
 * @param leastNanos of a sample, which gets more repeats until it lasts so long
 */
record Kernel(Loop loop, int operationsPerRepeat, int leastRepeats, long leastNanos) {
    /** Reading the clock takes less than a hundredth of this. */
    static final long SHORT_SAMPLE_NANOS = 10_000;

    /** Many times the burst that a rate limiter lets through, or that buffers on the way can hold. */
    static final int STREAM_BYTES = 4 << 20;

    private static final int STREAM_MESSAGES = 1024;

    interface Loop {
        /** Repeats the operation, and returns the nanoseconds that count on this rank. */
        long time(int repeats);
    }

    /** An operation that is timed alone, unless it is too short for that. */
    static Kernel single(int operationsPerRepeat, Loop loop) {
        return new Kernel(loop, operationsPerRepeat, 1, SHORT_SAMPLE_NANOS);
    }

    /** A stream of messages, long enough to show the sustained rate. */
    static Kernel stream(int bytes, int messagesPerRepeat, Loop loop) {
        int messages = Math.min(Math.ceilDiv(STREAM_BYTES, bytes), STREAM_MESSAGES);
        return new Kernel(loop, messagesPerRepeat, Math.ceilDiv(messages, messagesPerRepeat), SHORT_SAMPLE_NANOS);
    }

    static Loop repeating(Runnable operation) {
        return repeats -> {
            long start = System.nanoTime();
            for (int i = 0; i < repeats; i++) {
                operation.run();
            }
            return System.nanoTime() - start;
        };
    }
}
