package io.jmpi.tests.support;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The ways in which the ranks of a test job can talk. libfabric is held to the loopback interface. */
public enum Transport {
    SHM,
    /** jmpi's own. The rest are libfabric's providers. */
    OWN_TCP,
    TCP,
    SOCKETS,
    /** Provider tcp of the libfabric 2.x that JMPITEST_LIBFABRIC2 names. */
    TCP_LIBFABRIC2,
    /** Provider sockets of the same library. */
    SOCKETS_LIBFABRIC2;

    /** The variables that select this transport. A missing library is handled as {@link Requires#that} says. */
    public Map<String, String> environment() {
        if (this == SHM) {
            return Map.of("JMPI_TRANSPORT", "shm");
        } else if (this == OWN_TCP) {
            return Map.of("JMPI_TRANSPORT", "tcp");
        }
        Map<String, String> variables = new HashMap<>();
        variables.put("JMPI_TRANSPORT", "fabric");
        variables.put("JMPI_FABRIC_PROVIDER", this == TCP || this == TCP_LIBFABRIC2 ? "tcp" : "sockets");
        variables.put("FI_TCP_IFACE", "lo");
        variables.put("FI_SOCKETS_IFACE", "lo");
        if (this == TCP || this == SOCKETS) {
            requireLibfabric();
        } else {
            String library = System.getenv().getOrDefault("JMPITEST_LIBFABRIC2", "");
            Requires.that(
                    Files.isRegularFile(Path.of(library)), "JMPITEST_LIBFABRIC2 to name libfabric.so.1 of version 2");
            variables.put("JMPI_FABRIC_LIBRARY", library);
        }
        return variables;
    }

    public static void requireLibfabric() {
        Requires.that(SystemLibfabric.PRESENT, "libfabric");
    }

    /** Asks another JVM, because loading libfabric can replace the signal handlers of this one. */
    static final class SystemLibfabric {
        static final boolean PRESENT = Command.of(
                        Checkout.java(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        Job.testClassPath(),
                        Probe.class.getName())
                .run()
                .stdout()
                .contains("loaded");

        private SystemLibfabric() {}
    }

    static final class Probe {
        private Probe() {}

        @SuppressWarnings("restricted")
        static void main() {
            SymbolLookup.libraryLookup("libfabric.so.1", Arena.global()).findOrThrow("fi_getinfo");
            IO.println("loaded");
        }
    }
}
