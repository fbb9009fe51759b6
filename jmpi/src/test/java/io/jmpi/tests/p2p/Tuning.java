package io.jmpi.tests.p2p;

import java.util.Map;

/** Settings that drive the same messages down different paths of the runtime. */
enum Tuning {
    DEFAULT,
    /** Nearly every message waits for its receive, and moves in many pieces. */
    TINY_LIMITS,
    /** No receiver keeps unexpected data. */
    NO_CREDIT,
    /** Most messages lack credit, and have a loan if they come before their receives. */
    LOANS,
    /** All peers write to one ring. */
    SHARED_INBOX;

    Map<String, String> settings() {
        return switch (this) {
            case DEFAULT -> Map.of();
            case TINY_LIMITS ->
                Map.of("jmpi.shm.eager-limit", "16", "jmpi.shm.piece", "200", "jmpi.shm.single-copy", "off");
            case NO_CREDIT -> Map.of("jmpi.unexpected-budget", "0");
            case LOANS -> Map.of("jmpi.unexpected-budget", "8k");
            case SHARED_INBOX -> Map.of("jmpi.shm.lanes", "0");
        };
    }
}
