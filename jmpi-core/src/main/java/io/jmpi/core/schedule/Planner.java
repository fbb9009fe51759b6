package io.jmpi.core.schedule;

import java.nio.file.Path;
import java.util.List;

/**
 * Chooses an algorithm for a collective call and yields one rank's schedule. A pure function, for any thread. What it
 * refuses, it refuses with {@link io.jmpi.MpiException}.
 */
public interface Planner {
    /** Follows a schedule file of the settings if one fits the call, whose ranks must then be the job's, in order. */
    Schedule plan(Call call);

    /** The planner for ranks that are not numbered as in the job, and so follow no schedule file of the settings. */
    Planner withoutFiles();

    /**
     * What is worth timing for calls like this one, the same on all ranks. The first is what {@link #plan} uses. There are none
     * if the settings force an algorithm or a schedule file.
     */
    List<Algorithm> contenders(Call call);

    /** That algorithm first, and then the same with other piece sizes if it has pieces. */
    List<Algorithm> variants(Call call, Algorithm algorithm);

    /** The planner that takes that algorithm for all calls of the operation that it can serve. */
    Planner preferring(Collective collective, Algorithm algorithm);

    /** Throws if a schedule file of the settings is for another number of ranks. */
    void checkJob(int ranks);

    /** Equal on ranks whose settings name the same schedules, and 0 if they name none. */
    long filesFingerprint();

    /** Reads a schedule file, for a communicator of this many ranks. */
    ExchangePlanner exchange(Path file, int ranks);

    /** An exchange in one round, within a communicator of this many ranks. */
    ExchangePlanner exchange(int[] senders, int[] receivers, int ranks);
}
