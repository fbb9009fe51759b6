package io.jmpi.tune.search;

import io.jmpi.tune.schedule.Transfer;
import java.util.List;

/** A schedule of a fixed length that may still break the model's rules. One thread at a time repairs it. */
public interface Candidate {
    int steps();

    /** Repairs until no fault is left or a fixed amount of work, worth some milliseconds, is done. */
    void repair();

    /** The fewest faults seen during the last repair; 0 only if the schedule is valid now. */
    int faults();

    /** Called only when there is no fault. The search drops empty steps. */
    List<List<Transfer>> schedule();
}
