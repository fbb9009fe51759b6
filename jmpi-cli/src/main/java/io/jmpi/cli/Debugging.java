package io.jmpi.cli;

import io.jmpi.launch.RankSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ranks that wait for a debugger. A debugger can run any code, so they listen on loopback only. */
final class Debugging {
    private static final int FIRST_PORT = 5005;

    private final Map<Integer, Integer> ports = new HashMap<>();
    private final List<String> notices;

    Debugging(Options job, int size, List<String> notices) throws Refusal {
        this.notices = notices;
        for (Options.Given given : job.all(ExecOption.DEBUG)) {
            String[] parts = given.value().split(":", 2);
            ports.put(
                    Options.wholeNumber(given.name(), parts[0], 0, size - 1),
                    parts.length == 1
                            ? FIRST_PORT + ports.size()
                            : Options.wholeNumber(given.name() + " RANK:PORT", parts[1], 1, 65_535));
        }
    }

    /** The JVM option of a rank that is debugged, whose address is then among the notices. */
    @Nullable
    String agent(int rank, String host) {
        Integer port = ports.get(rank);
        if (port == null) {
            return null;
        }
        String address = "127.0.0.1:" + port;
        String tunnel = host.equals(RankSpec.THIS_HOST)
                ? ""
                : " of " + host + ". Forward it with ssh -N -L " + port + ":" + address + " " + host;
        notices.add("rank " + rank + " waits for a debugger on " + address + tunnel + ". Attach an IDE, or jdb -attach "
                + address);
        return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=" + address;
    }
}
