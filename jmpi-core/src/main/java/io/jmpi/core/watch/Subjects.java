package io.jmpi.core.watch;

/** What a {@link io.jmpi.core.protocol.Notes note} is about. */
final class Subjects {
    // Those of CallComparison.
    static final int RECENT_CALLS = 1;
    static final int CALL_TOTALS = 2;

    // Those of StuckSearch.
    static final int QUESTION = 3;
    static final int ANSWER = 4;
    static final int VERDICT = 5;

    private Subjects() {}
}
