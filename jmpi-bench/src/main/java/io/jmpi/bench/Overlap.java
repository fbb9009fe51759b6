package io.jmpi.bench;

import io.jmpi.bench.Trials.Computing;
import java.util.function.DoubleFunction;

/**
 * How much of a transfer computation can hide without making it longer. The method is reconstructed from the abstract
 * of Rashti and Afsahi (2007).
 *
 * @param transferNanos start plus wait, with no computation
 * @param percent when only the timed rank computes
 * @param percentAllComputing when every rank does, which may leave no core for the copy
 * @param percentHidden the share of the transfer that a long computation on the timed rank hides. The others count only computation
 *     that leaves the transfer as fast as it was, and so are near 0 where both ranks copy in the bare transfer
 */
public record Overlap(double transferNanos, double percent, double percentAllComputing, double percentHidden) {
    /** The total, as a multiple of the bare transfer, at which the computation stops growing. */
    private static final double LIMIT = 1.1;

    /** As a multiple of the transfer. It outlasts a transfer that only one rank copies. */
    private static final int LONG_COMPUTATION = 3;

    private static final int STEPS_PER_TRANSFER = 10;

    /** Start plus wait without and with a computation between them, measured side by side. */
    public record Sample(double transfer, double total) {}

    static Overlap measure(Trials trials) {
        double transfer = sample(trials, 0, Computing.TIMED_RANK).transfer();
        return new Overlap(
                transfer,
                search(transfer, nanos -> sample(trials, nanos, Computing.TIMED_RANK)),
                search(transfer, nanos -> sample(trials, nanos, Computing.ALL_RANKS)),
                hidden(trials, LONG_COMPUTATION * transfer));
    }

    private static double hidden(Trials trials, double computeNanos) {
        Sample sample = sample(trials, computeNanos, Computing.TIMED_RANK);
        return percent(sample.transfer(), computeNanos, sample.total());
    }

    private static Sample sample(Trials trials, double computeNanos, Computing computing) {
        Trials.Comparison times = trials.compare(computeNanos, computing);
        return new Sample(times.bare().totalNanos(), times.withComputation().totalNanos());
    }

    /**
     * Grows the computation until the total passes the limit, and gives the overlap of the last one below it.
     *
     * @param sampleWith measures with a computation of some length
     */
    public static double search(double expectedTransfer, DoubleFunction<Sample> sampleWith) {
        double transfer = expectedTransfer;
        double percent = 0;
        // Any longer computation reaches the limit by itself.
        for (int step = 1; step <= STEPS_PER_TRANSFER; step++) {
            double computation = transfer * step / STEPS_PER_TRANSFER;
            Sample sample = sampleWith.apply(computation);
            transfer = sample.transfer();
            if (sample.total() > LIMIT * transfer) {
                break;
            }
            percent = percent(transfer, computation, sample.total());
        }
        return percent;
    }

    /** The computation, less what it added to the total, as a share of the transfer. Noise is cut off at 0 and 100. */
    public static double percent(double transfer, double computation, double total) {
        return Math.clamp(100 * (computation - (total - transfer)) / transfer, 0, 100);
    }
}
