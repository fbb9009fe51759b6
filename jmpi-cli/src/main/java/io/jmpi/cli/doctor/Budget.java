package io.jmpi.cli.doctor;

import java.time.Duration;

/**
 * How the doctor's time is divided. A <em>pass</em> is a number of <em>rounds</em>, in each of which a host tries one link at most.
 * Every time is a limit: whoever is ready goes on.
 *
 * @param delay what a process or a launcher may take to react
 */
record Budget(Duration total, Duration delay) {
    /** A job of two starts, is timed and ends in well under this. */
    private static final Duration SHORTEST_ROUND = Duration.ofSeconds(2);

    /** A dead link costs this much, and more would not revive it. */
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(10);

    /** Fewer would not tell a slow host from a slow link. */
    private static final int FEWEST_ROUNDS = 3;

    /** Pass 0 finds the facts, pass 1 tries links, and pass 2 measures again whatever looked wrong. */
    static final int PASSES = 3;

    Budget(Duration total) {
        this(total, Duration.ofSeconds(2));
    }

    /** Beyond a pass's own time: for a probe to be found hung, for it to be ended, and for the launcher. */
    Duration lateness() {
        return delay.multipliedBy(3);
    }

    Duration of(int pass) {
        return total.multipliedBy(pass == 0 ? 7 : pass == 1 ? 8 : 4).dividedBy(20);
    }

    int mostRounds(int pass) {
        return Math.max(FEWEST_ROUNDS, (int) of(pass).dividedBy(SHORTEST_ROUND) - 1);
    }

    /**
     * From the start of a pass. Since these are the same on all hosts, one that has waited in vain for a partner is still in time for
     * the next. The first round gets twice the time, for the JIT or for timing the core.
     */
    Duration endOfRound(int pass, int round, int rounds) {
        Duration each = of(pass).dividedBy(rounds + 1L);
        return (each.compareTo(LONGEST_ROUND) < 0 ? each : LONGEST_ROUND).multipliedBy(round + 2L);
    }
}
