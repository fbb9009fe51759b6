package io.jmpi.core.schedule;

/** Chooses an algorithm for a collective call and yields one rank's schedule. A pure function, for any thread. */
public interface Planner {
    Schedule plan(Call call);
}
