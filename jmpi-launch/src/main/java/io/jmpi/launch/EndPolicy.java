package io.jmpi.launch;

import java.time.Duration;

/**
 * What ends a job, and how.
 *
 * @param survive whether it goes on when a rank dies. A rank of the first world may ask for that too
 * @param grace the time between SIGTERM and SIGKILL for a job that is told to stop or runs out of time
 * @param restarts how often a job that has failed is started again
 */
public record EndPolicy(boolean survive, Duration grace, int restarts) {
    public static final Duration LONGEST_GRACE = Duration.ofDays(1);

    /** The most that the ranks of a failed job get. */
    public static final Duration GRACE_AFTER_FAILURE = Duration.ofSeconds(1);

    public static final EndPolicy FAIL_FAST = new EndPolicy(false, GRACE_AFTER_FAILURE, 0);

    public EndPolicy {
        if (grace.isNegative() || grace.compareTo(LONGEST_GRACE) > 0 || restarts < 0) {
            throw new IllegalArgumentException("no job has a grace of " + grace + " and " + restarts + " restarts");
        }
    }

    Duration graceIf(boolean stopped) {
        return stopped ? grace : afterFailure(grace);
    }

    /** What is left of a job's grace when it fails. */
    public static Duration afterFailure(Duration grace) {
        return grace.compareTo(GRACE_AFTER_FAILURE) < 0 ? grace : GRACE_AFTER_FAILURE;
    }
}
