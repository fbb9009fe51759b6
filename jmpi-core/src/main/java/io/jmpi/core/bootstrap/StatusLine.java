package io.jmpi.core.bootstrap;

/** A rank's end of jmpiexec's extension of PMI. No call waits for a reply, and all ignore a launcher that is gone. */
public interface StatusLine {
    /** Says whether the rank is stalled. The launcher asks no question before the first call. */
    void tell(boolean stalled);

    /** Whether the launcher has asked for the rank's state since the last call. */
    boolean isAsked();

    /** Whether {@link #isAsked} has found that the launcher has died. */
    boolean isCut();

    void answer(RankState state);
}
