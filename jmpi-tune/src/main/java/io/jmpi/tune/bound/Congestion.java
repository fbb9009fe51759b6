package io.jmpi.tune.bound;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A scatter's least fractional congestion, approached from below.
 *
 * <p>Give the channels any lengths. A step uses each channel once at most, so it covers at most their sum, and each
 * message must cover at least its shortest distance: the steps are at least all distances over all lengths. By duality
 * the best lengths give the least fractional congestion. Multiplicative weights look for them, by routing the messages
 * again and again and lengthening the channels in use. That search is inexact, but only proposes lengths: they are
 * rounded to whole numbers, and the bound is worked out from those without any rounding error.
 */
final class Congestion {
    /** Routers and channels visited, in all. */
    private static final long WORK = 50_000_000;

    private static final int MOST_ROUNDS = 3000;
    private static final int FIRST_ROUNDS = 4;

    /** Sums of such lengths along a path stay far below 2^53, so doubles hold them exactly. */
    private static final double LONGEST = 1 << 16;

    private final Traffic traffic;
    private final ShortestPaths paths;
    private final int[] sources;
    private final double[] lengths;
    private final double[] receiversBehind;

    Congestion(Traffic traffic) {
        this.traffic = traffic;
        paths = new ShortestPaths(traffic);
        sources = IntStream.range(0, traffic.routers())
                .filter(router -> traffic.senders[router] > 0)
                .toArray();
        lengths = new double[traffic.channels()];
        Arrays.fill(lengths, 1);
        receiversBehind = new double[traffic.routers()];
    }

    /** A bound of at least {@code known}. It gives up once the result cannot exceed {@code otherBound}. */
    int improve(int known, int otherBound) {
        if (known == 0) {
            return 0;
        }
        int bound = known;
        long roundsLeft = Math.min(MOST_ROUNDS, WORK / (sources.length * (4L * traffic.routers() + lengths.length)));
        // Ever longer phases of ever smaller changes; the lengths swing about the best ones, so a phase's mean is used.
        for (int rounds = FIRST_ROUNDS; rounds < roundsLeft; rounds += rounds / 2) {
            roundsLeft -= rounds + 1;
            double[] loads = new double[lengths.length];
            double[] summedLengths = new double[lengths.length];
            for (int round = 0; round < rounds; round++) {
                for (int source : sources) {
                    route(source, Math.min(0.2, 2 / Math.sqrt(rounds)) / bound, loads);
                }
                addNormalizedLengths(summedLengths);
            }
            bound = Math.max(bound, provedBy(summedLengths));
            // The phase's mean routing is a fractional one, so no lengths prove more than its busiest channel.
            if (largest(loads) / rounds <= Math.max(bound, otherBound)) {
                break;
            }
        }
        return bound;
    }

    private void route(int source, double growthPerMessage, double[] loads) {
        int reached = paths.search(source, lengths);
        Arrays.fill(receiversBehind, 0);
        for (int index = reached - 1; index > 0; index--) {
            int router = paths.order[index];
            int channel = paths.lastChannel[router];
            double receivers = receiversBehind[router] + traffic.receivers[router];
            receiversBehind[traffic.from[channel]] += receivers;
            double messages = receivers * traffic.senders[source];
            loads[channel] += messages;
            lengths[channel] *= 1 + growthPerMessage * messages;
        }
    }

    private void addNormalizedLengths(double[] sums) {
        double total = Arrays.stream(lengths).sum();
        for (int channel = 0; channel < lengths.length; channel++) {
            // The floor lets a channel that was idle for long come back.
            lengths[channel] = Math.max(lengths[channel] / total, 1e-4 / lengths.length);
            sums[channel] += lengths[channel];
        }
    }

    private int provedBy(double[] proposed) {
        double scale = LONGEST / largest(proposed);
        double[] whole =
                Arrays.stream(proposed).map(length -> Math.rint(length * scale)).toArray();
        long sumOfLengths = Arrays.stream(whole).mapToLong(Math::round).sum();
        // Divided source by source, because the sum of all distances may not fit a long.
        long steps = 0;
        long remainder = 0;
        for (int source : sources) {
            int reached = paths.search(source, whole);
            long distances = 0;
            for (int index = 1; index < reached; index++) {
                int target = paths.order[index];
                distances += traffic.receivers[target] * (long) paths.distance[target];
            }
            steps += traffic.senders[source] * (distances / sumOfLengths);
            remainder += traffic.senders[source] * (distances % sumOfLengths);
        }
        return Traffic.steps(steps + Math.ceilDiv(remainder, sumOfLengths), 1);
    }

    private static double largest(double[] values) {
        return Arrays.stream(values).max().orElseThrow();
    }
}
