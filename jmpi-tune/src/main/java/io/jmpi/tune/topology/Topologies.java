package io.jmpi.tune.topology;

import io.jmpi.tune.topology.Topology.Channel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Networks as users name them. */
public final class Topologies {
    private static final int MAX_CPUS = 1 << 20;

    private Topologies() {}

    /**
     * The network in the file, or of that name if there is no such file. It may be disconnected: see {@link
     * Connectivity}.
     *
     * @param failedLinks each "a-b" for both directions or "a->b" for one
     */
    public static Topology of(String nameOrFile, int cpusPerRouter, List<String> failedLinks) throws IOException {
        boolean fromFile = isFile(nameOrFile);
        Wiring wiring = fromFile ? TopologyFile.read(Path.of(nameOrFile)) : named(nameOrFile);
        Families.require(cpusPerRouter >= 1, "a router has at least 1 CPU, not " + cpusPerRouter);
        Families.require(
                (long) cpusPerRouter * wiring.hostRouters() <= MAX_CPUS, "a network has at most " + MAX_CPUS + " CPUs");
        List<Channel> failed = new ArrayList<>();
        for (String link : failedLinks) {
            try {
                List<Channel> channels = LinkText.channels(link);
                Families.require(channels.stream().anyMatch(wiring::has), nameOrFile + " has no link " + link.strip());
                failed.addAll(channels);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("failed links: " + e.getMessage(), e);
            }
        }
        wiring.remove(failed);
        return wiring.topology(
                fromFile ? String.valueOf(Path.of(nameOrFile).getFileName()) : nameOrFile.strip(), cpusPerRouter);
    }

    public static boolean isFile(String nameOrFile) {
        Path path = Path.of(nameOrFile);
        return Files.exists(path) && !Files.isDirectory(path);
    }

    private static Wiring named(String name) {
        Optional<Wiring> wiring;
        try {
            wiring = NetworkNames.parse(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
        }
        return wiring.orElseThrow(() -> new IllegalArgumentException(
                "the topology \"" + name + "\" is neither a file nor a name such as " + NetworkNames.EXAMPLES));
    }
}
