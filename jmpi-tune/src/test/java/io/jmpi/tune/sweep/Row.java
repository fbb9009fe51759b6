package io.jmpi.tune.sweep;

import io.jmpi.core.schedule.Collective;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The defaults for one operation on one layout and network: an algorithm, and then each further one after its least size. */
final class Row {
    /** An algorithm keeps a smaller size too if it is this near the best there, which saves rules. */
    private static final double NEAR = 1.03;

    /** A gather through a tree takes temporary memory for up to half of all blocks, so it must be faster by this factor. */
    private static final double WORTH_MEMORY = 1.1;

    /** On Ethernet, another algorithm must be faster than a ring by this factor. */
    private static final double WORTH_TWO_WAY_TRAFFIC = 1.15;

    /** A point is in doubt if an algorithm that was too dear to simulate may be faster than the best by this factor. */
    private static final double DOUBT = 1.15;

    /** Up to here both algorithms are simulated on both sides of a change. Above, their bounds may stand in. */
    private static final int MOST_RANKS_WITH_EXACT_CHANGES = 64;

    private final Layout layout;
    private final List<String> algorithms = new ArrayList<>();
    private final List<Long> leastSizes = new ArrayList<>();

    /** The contests are in ascending size. {@code smaller} is the row of a like layout with fewer hosts. */
    Row(List<Contest> contests, @Nullable Row smaller) {
        layout = contests.getFirst().point.layout();
        String[] choices = new String[contests.size()];
        for (int i = choices.length - 1; i >= 0; i--) {
            choices[i] = choose(contests.get(i), i + 1 < choices.length ? choices[i + 1] : null, smaller);
        }
        for (int i = 0; i < choices.length; i++) {
            if (i == 0 || !choices[i].equals(choices[i - 1])) {
                algorithms.add(choices[i]);
                leastSizes.add(i == 0 ? 0 : change(contests.get(i - 1), choices[i - 1], contests.get(i), choices[i]));
            }
        }
    }

    /**
     * Only an alltoall may take an algorithm that was too dear to simulate, since it must reach all peers in any case. That is the
     * smaller layout's choice, if its bound is about the least.
     */
    private static String choose(Contest contest, @Nullable String above, @Nullable Row smaller) {
        double best = contest.bestSeconds();
        double doubtful = contest.leastSeconds() * DOUBT;
        if (best > doubtful && contest.point.collective() == Collective.ALLTOALL) {
            String inherited = smaller == null ? null : smaller.algorithmAt(contest.point.bytes());
            return inherited != null && contest.of(inherited).seconds() <= doubtful
                    ? inherited
                    : contest.favourite().algorithm;
        } else if (contest.point.collective() == Collective.GATHER
                && (above == null || above.equals("direct"))
                && contest.finish("direct").seconds() <= best * WORTH_MEMORY) {
            return "direct";
        } else if (prefersRing(contest)) {
            return "ring";
        } else if (above != null
                && contest.of(above).isExact()
                && contest.of(above).seconds() <= best * NEAR) {
            return above;
        }
        return contest.best()
                .orElseThrow(() -> new IllegalStateException("nothing could be simulated for " + contest.point))
                .algorithm;
    }

    /** Real TCP is slower than the simulator where two hosts send to each other at once, which a ring avoids. */
    private static boolean prefersRing(Contest contest) {
        Point point = contest.point;
        if (point.costs().rdma() || !Contest.algorithms(point.collective()).contains("ring")) {
            return false;
        }
        double allowed = contest.leastSeconds() * WORTH_TWO_WAY_TRAFFIC;
        Contender ring = contest.of("ring");
        if (ring.seconds() <= allowed && point.layout().ranks() <= MOST_RANKS_WITH_EXACT_CHANGES) {
            contest.finish("ring");
        }
        return ring.isExact() && ring.seconds() <= allowed;
    }

    /** Where the two times meet, if they are linear in the size: the nearest size that is 2 or 3 times a power of two. */
    private long change(Contest below, String first, Contest above, String second) {
        double lead = Math.max(0, seconds(below, second) - seconds(below, first));
        double lag = Math.max(0, seconds(above, first) - seconds(above, second));
        long low = below.point.bytes();
        long high = above.point.bytes();
        double meeting = low + (high - low) * (lead + lag == 0 ? 0.5 : lead / (lead + lag));
        return LongStream.iterate(low, size -> size < high, size -> 2 * size)
                .flatMap(size -> LongStream.of(size * 3 / 2, size * 2))
                .boxed()
                .min(Comparator.comparingDouble(size -> Math.max(size / meeting, meeting / size)))
                .orElseThrow();
    }

    private double seconds(Contest contest, String algorithm) {
        return (layout.ranks() <= MOST_RANKS_WITH_EXACT_CHANGES ? contest.finish(algorithm) : contest.of(algorithm))
                .seconds();
    }

    private String algorithmAt(long bytes) {
        return algorithms.get(
                (int) leastSizes.stream().filter(size -> size <= bytes).count() - 1);
    }

    /** As in {@code binomial 12k circulant}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(algorithms.getFirst());
        for (int i = 1; i < algorithms.size(); i++) {
            long size = leastSizes.get(i);
            String shortSize =
                    size % (1 << 20) == 0 ? (size >> 20) + "m" : size % (1 << 10) == 0 ? (size >> 10) + "k" : "" + size;
            text.append(' ').append(shortSize).append(' ').append(algorithms.get(i));
        }
        return text.toString();
    }
}
