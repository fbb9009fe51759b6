package io.jmpi.launch;

import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to run. Ranks start in this process's working folder.
 *
 * @param command the executable of every rank, and its arguments
 * @param ranks how many processes to start
 * @param environment variables that the ranks get on top of this process's own
 * @param out receives the ranks' standard output in whole lines, from one thread at a time; it is not closed
 * @param err the same for their standard error; it may be the same stream
 * @param inheritInput whether rank 0 reads this process's standard input; all other input is empty
 * @param timeout how long the job may run, or null for no limit
 */
public record JobSpec(
        List<String> command,
        int ranks,
        Map<String, String> environment,
        OutputStream out,
        OutputStream err,
        boolean inheritInput,
        @Nullable Duration timeout) {
    /** Far above any one host's cores, yet low enough that a mistyped count is refused instead of tried. */
    public static final int MAX_RANKS = 4096;

    public JobSpec {
        if (command.isEmpty()) {
            throw new IllegalArgumentException("the command is empty");
        }
        if (ranks < 1 || ranks > MAX_RANKS) {
            throw new IllegalArgumentException("a job has 1 to " + MAX_RANKS + " ranks, not " + ranks);
        }
        command = List.copyOf(command);
        environment = Map.copyOf(environment);
    }

    /** A job without input. */
    public JobSpec(
            List<String> command,
            int ranks,
            Map<String, String> environment,
            OutputStream out,
            OutputStream err,
            @Nullable Duration timeout) {
        this(command, ranks, environment, out, err, false, timeout);
    }
}
