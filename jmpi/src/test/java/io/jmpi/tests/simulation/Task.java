package io.jmpi.tests.simulation;

import io.jmpi.Comm;
import java.util.Queue;

/** Something that all members of a communicator do at the same place in their programs. It checks the data that it gets. */
interface Task {
    /** Makes this member's calls. For each request that it leaves open, it adds what awaits and checks that. */
    void play(Program program, Comm comm, Queue<Runnable> waits);
}
