package io.jmpi.cli.doctor;

/** What one end of a link has found in one trial. */
sealed interface Reading {
    /**
     * The figures of a link that works.
     *
     * @param network what carried the messages
     * @param latency of a short message, one way, in seconds
     * @param sentBytes in long messages from this end, in a second
     */
    record Timed(String network, double latency, double sentBytes) implements Reading {}

    /** The cause is jmpi's error, or that the time was up. */
    record Failed(Stage stage, String cause) implements Reading {
        boolean isSilence() {
            return cause.endsWith(Deadline.MISSED);
        }
    }

    /** How far a trial has come. */
    enum Stage {
        CONNECTING,
        JOINING,
        SHORT_MESSAGES,
        LONG_MESSAGES
    }
}
