package io.jmpi.core.tuning;

import io.jmpi.core.schedule.Algorithm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Finds the fastest of some algorithms, in rounds. In a round each contender has a <em>stint</em> of calls, and its <em>lap</em> is
 * their median time. Taking turns exposes all alike to the JIT and to other load. Slow ones drop out early, but not while they
 * are getting faster. All that it decides follows from the times that it is given, so ranks that agree on those stay in step.
 */
final class Race {
    /** What a first lap may have spent on loading classes and making connections. */
    private static final long COLD_NANOS = 200_000_000;

    /** Laps of this length cost much and vary little, so they get fewer rounds. */
    private static final long LONG_NANOS = 40_000_000;

    /** A contender is warming up if a lap takes less than this share of its best so far. */
    private static final double WARMING = 0.85;

    // How far its best lap may be behind the leader's usual one: while there are few laps, and later.
    private static final double EARLY_MARGIN = 1.5;
    private static final double MARGIN = 1.1;

    /** The first contender is the usual choice, and stays so unless it is further behind than this. */
    private static final double TIE = 1.03;

    /** Also for a lone leader, whose first laps may have been lucky. */
    private static final int LEAST_ROUNDS = 4;

    private static final int USUAL_ROUNDS = 6;

    private static final int MOST_ROUNDS = 16;
    private static final int COUNTED_LAPS = 5;

    private final List<Contender> all = new ArrayList<>();
    private final List<Contender> running;
    private final int stint;
    private long[] times;
    private int timed;
    private int rounds;
    private boolean over;

    private static final class Contender {
        final Algorithm algorithm;
        final long[] laps = new long[MOST_ROUNDS];
        int lapCount;
        long best = Long.MAX_VALUE;
        boolean warming;

        Contender(Algorithm algorithm) {
            this.algorithm = algorithm;
        }

        void add(long lap) {
            laps[lapCount++] = lap;
            warming = lap < WARMING * (double) best;
            best = Math.min(best, lap);
        }

        /** Of the latest laps, and without the first if there are others. */
        long usual() {
            return median(laps, lapCount == 1 ? 0 : Math.max(1, lapCount - COUNTED_LAPS), lapCount);
        }

        /** The shortest lap that it may yet prove to have. */
        long hope() {
            return lapCount == 1 ? best - COLD_NANOS : warming ? 0 : best;
        }
    }

    Race(List<Algorithm> algorithms, int stint) {
        for (Algorithm algorithm : algorithms) {
            all.add(new Contender(algorithm));
        }
        running = new ArrayList<>(all);
        this.stint = stint;
        times = new long[all.size() * stint];
    }

    /** For the next call of an unfinished round. */
    Algorithm next() {
        return running.get(timed / stint).algorithm;
    }

    void record(long nanos) {
        times[timed++] = nanos;
    }

    boolean isRoundOver() {
        return timed == times.length;
    }

    void endRound(Agreeing ranks) {
        ranks.maximize(times);
        for (int place = 0; place < running.size(); place++) {
            running.get(place).add(median(times, place * stint, (place + 1) * stint));
        }
        rounds++;
        long lead = fastest().usual();
        boolean isLong = lead >= LONG_NANOS;
        double limit = (rounds <= (isLong ? 1 : 2) ? EARLY_MARGIN : MARGIN) * (double) lead;

        running.clear();
        // One that was dropped returns if the leader turns out slower than it seemed.
        all.stream().filter(contender -> (double) contender.hope() <= limit).forEach(running::add);
        boolean settled = rounds >= (isLong ? LEAST_ROUNDS : USUAL_ROUNDS)
                && running.stream().noneMatch(contender -> contender.warming);
        over = (running.size() == 1 && rounds >= LEAST_ROUNDS) || settled || rounds == MOST_ROUNDS;
        // So that none always runs in the wake of the same other one.
        Collections.shuffle(running, new Random(rounds));
        times = new long[running.size() * stint];
        timed = 0;
    }

    boolean isOver() {
        return over;
    }

    /** Whether there are laps that can be trusted. */
    boolean hasLeader() {
        return rounds >= 2;
    }

    Algorithm leader() {
        Contender usual = all.getFirst();
        boolean stays = !hasLeader()
                || (running.contains(usual)
                        && (double) usual.usual() <= TIE * (double) fastest().usual());
        return (stays ? usual : fastest()).algorithm;
    }

    /** The usual lap of each contender, once there is a leader. */
    Map<Algorithm, Long> laps() {
        Map<Algorithm, Long> laps = new LinkedHashMap<>();
        for (Contender contender : hasLeader() ? all : List.<Contender>of()) {
            laps.put(contender.algorithm, contender.usual());
        }
        return laps;
    }

    private Contender fastest() {
        return Collections.min(running, Comparator.comparingLong(Contender::usual));
    }

    private static long median(long[] values, int from, int to) {
        long[] sorted = Arrays.copyOfRange(values, from, to);
        Arrays.sort(sorted);
        return sorted[(sorted.length - 1) / 2];
    }
}
