package io.jmpi.core.progress;

/** What the simulation reads of the progress floor's private state. It changes nothing. */
public final class ProgressView {
    private ProgressView() {}

    /** Whether a helper's time-out is the retry of a backlog, and not a tick. */
    public static boolean isRetrying(Engine engine) {
        return engine.progress.helperRetries;
    }
}
