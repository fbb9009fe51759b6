package io.jmpi.fabric;

import io.jmpi.fabric.bindings.C;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What libfabric takes only from the native environment. The user's own variables stay. */
final class ProviderVariables {
    private ProviderVariables() {}

    /** Without these, libraries that libfabric links to take over SIGSEGV as they load. */
    static void setBeforeLoading() {
        set("IPATH_NO_BACKTRACE", "1");
        set("HFI_NO_BACKTRACE", "1");
    }

    /**
     * Most are read once in a process, by its first {@code fi_getinfo}.
     *
     * @param devices the providers that this host's devices call for
     * @param verbs null if verbs will not be tried
     */
    static void setBeforeAsking(
            int ranks, long connectSeconds, List<Interconnect> devices, @Nullable VerbsQueues verbs) {
        Map<String, String> variables = new HashMap<>();
        variables.put("FI_UNIVERSE_SIZE", Integer.toString(ranks));
        // The cache would patch the JVM's mmap and munmap.
        variables.put("FI_MR_CACHE_MAX_COUNT", "0");
        variables.put("FI_MR_CACHE_MONITOR", "disabled");
        // Over tcp, this spares a packet rxm's own rendezvous. rxm ignores it over verbs.
        variables.put("FI_OFI_RXM_EAGER_LIMIT", Integer.toString(Packet.TCP_BYTES));
        variables.put("FI_OFI_RXM_MSG_RX_SIZE", "128");
        variables.put("FI_OFI_RXM_CM_PROGRESS_INTERVAL", "1000");
        // Milliseconds for which the thread of the sockets provider spins before it sleeps.
        variables.put("FI_SOCKETS_PE_WAITTIME", "0");
        // With matching in hardware alone, cxi aborts when too many packets wait for a receive.
        variables.put("FI_CXI_RX_MATCH_MODE", "hybrid");
        // jmpi has shared memory of its own, and efa's takes over SIGSEGV.
        variables.put("FI_EFA_ENABLE_SHM_TRANSFER", "0");
        // psm3 aborts if a peer is in another subnet, or slow to take a connection.
        variables.put("PSM3_ALLOW_ROUTERS", "1");
        variables.put("FI_PSM3_CONN_TIMEOUT", Long.toString(connectSeconds));
        // Seconds for which it waits, as it closes, for peers that may be far from finished. They have had a goodbye.
        variables.put("FI_PSM3_TIMEOUT", "1");
        // It would also listen on a TCP port, and move the calling thread to other processors.
        variables.put("FI_PSM3_NAME_SERVER", "0");
        variables.put("PSM3_NO_CPUAFFINITY", "1");
        if (devices.contains(Interconnect.PSM3)) {
            variables.put("PSM3_HAL", "verbs"); // or else it falls to TCP by itself
        }
        if (verbs != null) {
            variables.putAll(verbs.variables());
        }
        variables.forEach(ProviderVariables::set);
    }

    /** {@code System.getenv} shows the user's variables only, so this replaces what an earlier job in the process has set. */
    static void set(String name, String value) {
        if (System.getenv(name) == null) {
            try (Arena arena = Arena.ofConfined()) {
                C.setenv(arena.allocateFrom(name), arena.allocateFrom(value), 1);
            }
        }
    }
}
