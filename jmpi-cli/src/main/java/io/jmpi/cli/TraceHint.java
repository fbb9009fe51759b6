package io.jmpi.cli;

import io.jmpi.launch.HostWording;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.RankSpec;
import io.jmpi.trace.TraceFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells where the files of a trace are, if the hosts do not share its folder. */
final class TraceHint {
    private TraceHint() {}

    /** After the job. Null if there is nothing to say. */
    static @Nullable String after(JobSpec job) {
        String folder = job.ranks().getFirst().environment().get("JMPI_TRACE");
        Set<String> hosts = new LinkedHashSet<>();
        for (int rank = 0; folder != null && rank < job.size(); rank++) {
            String host = job.ranks().get(rank).host();
            if (!host.equals(RankSpec.THIS_HOST) && !Files.exists(TraceFormat.fileOf(Path.of(folder), rank))) {
                hosts.add(host);
            }
        }
        if (hosts.isEmpty()) {
            return null;
        }

        return "each rank writes its trace on its own host, and " + folder + " lacks the files from "
                + HostWording.describe(List.copyOf(hosts)) + ". Copy them here before you run jmpi report.";
    }
}
