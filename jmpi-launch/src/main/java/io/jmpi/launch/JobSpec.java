package io.jmpi.launch;

import java.io.OutputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to run, and where.
 *
 * @param ranks one entry for each rank, in order
 * @param binding how each host binds its ranks to cores
 * @param forwarding which of this process's variables the ranks get
 * @param inputRank the rank that reads this process's standard input, or {@link #NO_INPUT}; all other input is empty
 * @param output where the ranks' output goes
 * @param launcher how other hosts are reached
 * @param timeout how long the job may run, restarts included, or null for no limit
 * @param policy what ends it, and how
 */
public record JobSpec(
        List<RankSpec> ranks,
        Binding binding,
        Forwarding forwarding,
        int inputRank,
        Output output,
        Launcher launcher,
        @Nullable Duration timeout,
        EndPolicy policy) {
    /** Far above any one host's cores, yet low enough that a mistyped count is refused instead of tried. */
    public static final int MAX_RANKS = 4096;

    public static final int NO_INPUT = -1;

    public JobSpec {
        if (ranks.isEmpty() || ranks.size() > MAX_RANKS) {
            throw new IllegalArgumentException("a job has 1 to " + MAX_RANKS + " ranks, not " + ranks.size());
        }
        if (inputRank < NO_INPUT || inputRank >= ranks.size()) {
            throw new IllegalArgumentException("the job has no rank " + inputRank + " to read the input");
        }
        ranks = List.copyOf(ranks);
    }

    /** So many ranks of one program on this host, without input. */
    public static JobSpec local(
            Program program, int ranks, OutputStream out, OutputStream err, @Nullable Duration timeout) {
        return new JobSpec(
                Collections.nCopies(ranks, new RankSpec(RankSpec.THIS_HOST, 0, program, Map.of(), null)),
                Binding.NONE,
                Forwarding.ALL,
                NO_INPUT,
                Output.plain(out, err),
                Launcher.AUTO,
                timeout,
                EndPolicy.FAIL_FAST);
    }

    public int size() {
        return ranks.size();
    }
}
