package io.jmpi.tune.replay;

import java.util.ArrayList;
import java.util.List;

/** One message or one collective of a trace, which joins calls of several ranks. */
final class Meeting {
    /** A place in a rank's script. */
    record Place(int rank, int line) {}

    /** The ranks that must start it: the sender, or all members. */
    final List<Integer> suppliers;

    /** Where ranks wait for what the suppliers bring. */
    final List<Place> waits = new ArrayList<>(1);

    int supplied;
    boolean received;

    /** The recorded time at which the last rank began its part. */
    long lastEntry;

    /** What the ranks' calls name, in all. */
    long bytes;

    Meeting(List<Integer> suppliers) {
        this.suppliers = suppliers;
    }

    void enter(long time, long ownBytes) {
        lastEntry = Math.max(lastEntry, time);
        bytes += ownBytes;
    }

    boolean takesPlace() {
        return supplied == suppliers.size();
    }
}
