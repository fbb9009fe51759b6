package io.jmpi.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.launch.placement.Host;
import io.jmpi.launch.placement.HostLists;
import io.jmpi.launch.placement.PlacementException;
import io.jmpi.launch.placement.SlurmAllocation;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Text gives a PlacementException, or else a bounded list of names that ssh and a shell take for plain words. */
final class HostTargets {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w.:][\\w.:@-]{0,254}");

    private HostTargets() {}

    static boolean acceptsHostfile(byte[] input) {
        try {
            check(HostLists.ofFile("hosts", new String(input, UTF_8).lines().toList()));
            return true;
        } catch (PlacementException refused) {
            return false;
        }
    }

    /** The input is Slurm's list of nodes, a semicolon, and its counts of tasks. */
    static boolean acceptsNodeList(byte[] input) {
        String[] parts = new String(input, UTF_8).split(";", 2);
        try {
            check(SlurmAllocation.hosts(
                    Map.of("SLURM_JOB_NODELIST", parts[0], "SLURM_TASKS_PER_NODE", parts.length > 1 ? parts[1] : "")));
            return true;
        } catch (PlacementException refused) {
            return false;
        }
    }

    private static void check(List<Host> hosts) {
        assertTrue(hosts.size() <= 65_536, "too many hosts");
        for (Host host : hosts) {
            assertTrue(PLAIN_WORD.matcher(host.name()).matches(), host::toString);
            assertTrue(host.slots() >= 0 && host.slots() <= host.maxSlots(), host::toString);
        }
    }
}
