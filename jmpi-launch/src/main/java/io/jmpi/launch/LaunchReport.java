package io.jmpi.launch;

import io.jmpi.launch.pmi.PmiService;
import io.jmpi.launch.remote.RemoteHosts;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One line on how long a world took to start, and what it cost the launcher. */
final class LaunchReport {
    private LaunchReport() {}

    /** Times count from the {@link System#nanoTime} {@code begun}. */
    static String of(int ranks, int hosts, long begun, PmiService pmi, @Nullable RemoteHosts remote) {
        RemoteHosts.Counts counts = remote == null ? new RemoteHosts.Counts(null, 0, 0, 0) : remote.counts();
        Long fence = pmi.lastFenceAt();
        return "ranks=" + ranks + " hosts=" + hosts
                + " agents-ready=" + seconds(begun, counts.startedAt())
                + " last-fence=" + seconds(begun, fence)
                + " requests=" + pmi.requests()
                + " polls=" + pmi.polls()
                + " messages=" + counts.messages()
                + " connections=" + counts.connections()
                + " copied-bytes=" + counts.copiedBytes()
                + " running="
                + (fence == null ? "none" : String.format(Locale.ROOT, "%.3f", (System.nanoTime() - fence) / 1e9));
    }

    private static String seconds(long begun, @Nullable Long then) {
        return then == null ? "none" : String.format(Locale.ROOT, "%.2f", (then - begun) / 1e9);
    }
}
