package io.jmpi.launch;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a job.
 *
 * @param host a name or address as ssh takes it, also {@code user@host}; the launcher recognises its own host
 * @param application the number of the rank's program, from 0, among the programs of the job
 * @param environment variables that the rank gets on top of the forwarded ones
 * @param folder the working folder, which must exist on the host; a relative one starts from the launcher's. Null
 *     means the launcher's own, or the home folder on a host that lacks it
 */
public record RankSpec(
        String host,
        int application,
        Program program,
        Map<String, String> environment,
        @Nullable String folder) {
    public static final String THIS_HOST = "localhost";

    public RankSpec {
        environment = Map.copyOf(environment);
    }
}
