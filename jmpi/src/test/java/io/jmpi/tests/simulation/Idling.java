package io.jmpi.tests.simulation;

import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;

/** Keeps a rank that is done in a wait, where it answers its peers. Unlike a receive, it never looks hopeless to the watch. */
final class Idling extends Operation {
    private final Engine engine;

    Idling(Rank rank) {
        super(rank.floors.home.world, "idling");
        engine = rank.floors.engine;
    }

    @Override
    public void begin() {}

    /** For the director, at a silence. */
    void end() {
        engine.runLocked(this::complete);
    }
}
