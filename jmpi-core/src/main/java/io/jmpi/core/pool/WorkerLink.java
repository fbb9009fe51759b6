package io.jmpi.core.pool;

import io.jmpi.core.codec.Encoded;

/** The manager's way to one worker, which is another rank or a thread of its own. */
interface WorkerLink {
    int rank();

    /** Has the worker run the task of its next turn, and waits for the answer. One thread calls it. */
    Encoded ask(Encoded order);

    /** From any thread: interrupts the tasks up to this turn, or keeps them from starting. It waits for none. */
    void giveUp(long lastTurn);
}
