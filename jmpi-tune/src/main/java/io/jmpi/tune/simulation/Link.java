package io.jmpi.tune.simulation;

import java.util.ArrayList;
import java.util.List;

/** Whatever flows share in one run: a channel, a port, or a CPU's access to memory. */
final class Link extends Heap.Entry {
    final double capacity;
    final List<Flow> flows = new ArrayList<>(2);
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
