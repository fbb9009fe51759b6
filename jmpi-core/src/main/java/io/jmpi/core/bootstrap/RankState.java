package io.jmpi.core.bootstrap;

import java.util.List;

/**
 * What one rank is doing, as it tells whoever watches its job.
 *
 * @param stalled whether it has been blocked for a while, with nothing moving
 * @param activity grows whenever the rank sends, receives, or falls asleep
 * @param frameBalance the frames that it sent over the fabric, less those that it received, apart from finished peers
 * @param checked whether it runs with {@code jmpi.check=on}
 * @param hasOtherThreads whether it is stalled, but has a thread that is neither jmpi's nor the JVM's own
 * @param unbuffered whether a thread waits for a send only because the checks buffer none
 * @param awaited some of the ranks of the world that its blocked threads wait for
 * @param text indented lines for a person, of at most {@link #LONGEST_TEXT} characters
 */
public record RankState(
        boolean stalled,
        long activity,
        long frameBalance,
        boolean checked,
        boolean hasOtherThreads,
        boolean unbuffered,
        List<Integer> awaited,
        String text) {
    public static final int LONGEST_TEXT = 8000;

    /** The finding that a deadlock is, if a rank in it is {@code unbuffered}. */
    public static final String COUNTS_ON_BUFFERING =
            "check failed: the program counts on a send being buffered, or its "
                    + "message is never received. Under the checks, every send waits for its receive";
}
