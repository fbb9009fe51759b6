package io.jmpi.bench.compare;

import java.util.Map;

/** What carries the messages of all contestants. */
public enum Carrier {
    SHARED_MEMORY("shared memory"),
    LIBFABRIC_TCP("libfabric tcp"),
    /** Each library's own. */
    OWN_TCP("own tcp");

    final String label;

    Carrier(String label) {
        this.label = label;
    }

    boolean isTcp() {
        return this != SHARED_MEMORY;
    }

    Map<String, String> jmpiVariables() {
        return switch (this) {
            case SHARED_MEMORY -> Map.of();
            case LIBFABRIC_TCP -> Map.of("JMPI_TRANSPORT", "fabric", "JMPI_FABRIC_PROVIDER", "tcp");
            case OWN_TCP -> Map.of("JMPI_TRANSPORT", "tcp");
        };
    }
}
