package io.jmpi.tune.sweep;

import io.jmpi.core.schedule.Collective;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.PlannedCollective;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The points from which the defaults are derived, and others on which they are only checked. */
final class Grid {
    static final List<Costs> NETWORKS = List.of(Costs.ETHERNET, Costs.INFINIBAND);
    static final int MOST_RANKS = 4096;

    private static final long LEAST_BYTES = 8;
    private static final long MOST_BYTES = 32 << 20;

    /** Of a buffer that has a block for each rank. */
    private static final long MOST_BUFFER_BYTES = 256 << 20;

    private Grid() {}

    /** By ranks. Larger ones lie further apart, since they are dearer. Some fill no whole number of switches, where fixed routes collide. */
    static List<Layout> layouts() {
        List<Layout> layouts = new ArrayList<>();
        add(
                layouts, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 45, 64, 91, 128, 181, 256, 362, 512, 724, 1024, 2896,
                4096);
        add(layouts, 2, 2, 3, 4, 6, 8, 12, 16, 24, 32, 96, 128);
        add(layouts, 3, 2, 3, 4, 11, 16, 45, 64, 181);
        add(layouts, 4, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 192, 256);
        add(layouts, 6, 2, 4, 8, 16, 32);
        add(layouts, 8, 2, 3, 4, 8, 11, 32, 64, 91);
        add(layouts, 12, 3, 4, 11, 45);
        add(layouts, 16, 2, 3, 4, 6, 8, 12, 16, 23, 48, 64, 192, 256);
        add(layouts, 24, 2, 4, 8, 32);
        add(layouts, 32, 2, 3, 4, 11, 16);
        add(layouts, 48, 3, 4, 11);
        add(layouts, 64, 2, 3, 4, 12, 16, 64);
        layouts.sort(Comparator.comparingInt(Layout::ranks));
        return layouts;
    }

    private static void add(List<Layout> layouts, int perHost, int... hosts) {
        IntStream.of(hosts).forEach(count -> layouts.add(new Layout(count, perHost)));
    }

    /** In ascending size. Sizes lie further apart on larger layouts. */
    static List<Point> row(Costs costs, Collective collective, Layout layout) {
        int factor = layout.ranks() <= 64 ? 2 : layout.ranks() <= 1024 ? 4 : 8;
        long most = mostBytes(collective, layout);
        LongStream sizes = most == 0
                ? LongStream.of(0)
                : LongStream.iterate(LEAST_BYTES, bytes -> bytes <= most, bytes -> bytes * factor);
        return sizes.mapToObj(bytes -> new Point(costs, collective, layout, bytes))
                .toList();
    }

    static List<Point> swept(int mostRanks) {
        List<Point> points = new ArrayList<>();
        for (Layout layout : layouts()) {
            for (Collective collective : PlannedCollective.OPERATIONS) {
                NETWORKS.forEach(costs -> points.addAll(row(costs, collective, layout)));
            }
        }
        points.removeIf(point -> point.layout().ranks() > mostRanks);
        return points;
    }

    /** Layouts that the sweep lacks, with ranks and sizes drawn evenly on a logarithmic scale. */
    static List<Point> unseen(int mostRanks, long seed, int count) {
        int[] perHosts = {1, 1, 1, 2, 3, 4, 8, 12, 16, 32, 48};
        Random random = new Random(seed);
        Set<Layout> known = new HashSet<>(layouts());
        List<Layout> layouts = new ArrayList<>();
        while (layouts.size() < count) {
            int perHost = perHosts[random.nextInt(perHosts.length)];
            int hosts = (int) draw(random, 2, MOST_RANKS / perHost);
            Layout layout = new Layout(random.nextInt(3) == 0 ? Integer.highestOneBit(hosts) : hosts, perHost);
            if (known.add(layout)) {
                layouts.add(layout);
            }
        }
        return drawn(layouts, random).stream()
                .filter(point -> point.layout().ranks() <= mostRanks)
                .toList();
    }

    /** One size for each layout, operation and network. */
    static List<Point> drawn(List<Layout> layouts, Random random) {
        List<Point> points = new ArrayList<>();
        for (Layout layout : layouts) {
            for (Collective collective : PlannedCollective.OPERATIONS) {
                long most = mostBytes(collective, layout);
                for (Costs costs : NETWORKS) {
                    long bytes = most == 0 ? 0 : draw(random, LEAST_BYTES, most) / Double.BYTES * Double.BYTES;
                    points.add(new Point(costs, collective, layout, bytes));
                }
            }
        }
        return points;
    }

    private static long draw(Random random, long least, long most) {
        return (long) (least * StrictMath.pow((double) most / least, random.nextDouble()));
    }

    private static long mostBytes(Collective collective, Layout layout) {
        return switch (collective) {
            case BARRIER -> 0;
            case BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> MOST_BYTES;
            default -> Math.min(MOST_BYTES, MOST_BUFFER_BYTES / layout.ranks());
        };
    }
}
