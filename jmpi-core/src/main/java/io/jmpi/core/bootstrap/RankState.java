package io.jmpi.core.bootstrap;

import java.util.List;

/**
 * What one rank is doing, as it tells whoever watches its job.
 *
 * @param stalled whether it has been blocked for a while, with nothing moving
 * @param activity grows whenever the rank sends, receives over the fabric, or falls asleep
 * @param frameBalance the frames that it sent over the fabric, less those that it received
 * @param checked whether it runs with {@code jmpi.check=on}
 * @param awaited some of the ranks of the world that its blocked threads wait for
 * @param text indented lines for a person, of at most {@link #LONGEST_TEXT} characters
 */
public record RankState(
        boolean stalled, long activity, long frameBalance, boolean checked, List<Integer> awaited, String text) {
    public static final int LONGEST_TEXT = 8000;
}
