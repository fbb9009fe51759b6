package io.jmpi.tune.replay;

import io.jmpi.tune.simulation.Action;

/** One line of a rank's script. */
sealed interface Line extends DraftLine {
    /** Is the same in every replay, but for the scale of a computation. */
    record Fixed(Action action) implements Line {}

    /** Starts a collective, which each replay plans anew. {@code call} is an index into the recording's calls. */
    record Planned(int request, int call) implements Line {}
}
