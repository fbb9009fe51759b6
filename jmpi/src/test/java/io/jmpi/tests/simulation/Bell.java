package io.jmpi.tests.simulation;

/** Stands in for a transport's sleep, which the simulation must do itself. */
interface Bell {
    /** Whether a {@code block} would end now. It has no effect. */
    boolean rings();

    /** A {@code block} has ended. */
    void answer();
}
