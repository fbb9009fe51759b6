package io.jmpi.tune.simulation;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whatever flows share in one run: a channel, a port, or a CPU's access to memory. */
final class Link extends Heap.Entry {
    final double capacity;
    final List<Flow> flows = new ArrayList<>(2);

    /** For the flows whose bottleneck this is: set for {@link #due}, before which none ends. One for each would move too often. */
    Clock.@Nullable Alarm alarm;

    double due = Double.POSITIVE_INFINITY;

    long bytes;
    long messages;

    // What FairShares works with while it solves.
    long pass;
    double spare;
    int unsettled;
    double fastest;

    Link(double capacity) {
        this.capacity = capacity;
    }
}
