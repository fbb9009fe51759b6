package io.jmpi.bench;

import io.jmpi.bench.Trials.Computing;
import java.util.OptionalDouble;

/**
 * How much of a transfer happens while a rank makes no library call. The method is reconstructed from the abstract of
 * Rashti and Afsahi (2007).
 *
 * @param waitNanos of a wait that follows the start at once
 * @param delayNanos of the computation that is put between them
 * @param waitAfterDelayNanos of the wait that follows it
 */
public record Progress(double waitNanos, double delayNanos, double waitAfterDelayNanos) {
    /** One rank may have to copy what two shared, after a thread has been woken. */
    private static final int TRANSFERS_PER_DELAY = 4;

    private static final double LEAST_DELAY_NANOS = 200_000;

    /** A shorter wait found the operation complete. */
    private static final double LEAST_WAIT_NANOS = 1_000;

    static Progress measure(Trials trials) {
        double delay = Math.max(LEAST_DELAY_NANOS, TRANSFERS_PER_DELAY * trials.slowestTransferNanos());
        Trials.Comparison times = trials.compare(delay, Computing.TIMED_RANK);
        return new Progress(
                times.bare().waitNanos(), delay, times.withComputation().waitNanos());
    }

    /** The share of the wait that the delay removed, or nothing if there was no wait to remove. */
    public OptionalDouble percent() {
        return waitNanos < LEAST_WAIT_NANOS
                ? OptionalDouble.empty()
                : OptionalDouble.of(Math.max(0, 100 * (1 - waitAfterDelayNanos / waitNanos)));
    }
}
