package io.jmpi.tune.session;

/** What a search may use up, counted over all its resumptions. */
public record Budget(double seconds, int trials) {
    public static final int MOST_TRIALS = 100_000;
}
