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

    Meeting(List<Integer> suppliers) {
        this.suppliers = suppliers;
    }

    boolean takesPlace() {
        return supplied == suppliers.size();
    }
}
