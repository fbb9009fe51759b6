package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.core.recovery.BallotView.Step;
import java.util.Arrays;

/** Measures one agreement: its longest chain of ballots, and how many the busiest rank sends. */
final class Rounds {
    private static final int RADIX = 4;

    /** Up the tree and down, twice. */
    private static final int SWEEPS = 4;

    /** By receiver and step: the longest chain that ends in such a ballot. */
    private final int[][] chains = new int[Agreement.MOST_RANKS][Step.values().length];

    private final int[] sent = new int[Agreement.MOST_RANKS];
    private int longest;

    /** A ballot may have waited for room, so those of later steps that have come meanwhile are not its cause. */
    @SuppressWarnings("EnumOrdinal")
    void count(int rank, int peer, Step step) {
        int place = step.ordinal();
        int chain = 1 + Arrays.stream(chains[rank], 0, place + 1).max().orElseThrow();
        chains[peer][place] = Math.max(chains[peer][place], chain);
        longest = Math.max(longest, chain);
        sent[rank]++;
    }

    /** For an agreement of so many ranks in which nothing has failed. */
    void requireLogarithmic(Run run, int ranks) {
        int levels = 0;
        for (int reach = 1; reach < ranks; reach *= RADIX) {
            levels++;
        }
        int busiest = Arrays.stream(sent).max().orElseThrow();
        require(
                longest <= SWEEPS * levels && busiest <= 2 * (RADIX + 1),
                () -> ranks + " ranks took " + longest + " rounds to agree, and one sent " + busiest + " ballots");
        run.reached.add(longest + " rounds");
    }
}
