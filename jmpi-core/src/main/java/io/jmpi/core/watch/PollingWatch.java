package io.jmpi.core.watch;

import io.jmpi.core.protocol.Operation;
import java.util.List;

/**
 * Says so, once, if a program keeps testing for what only finished ranks could bring. That is legal, since it may give up in
 * the end, so nothing is thrown. Under the engine's lock.
 */
final class PollingWatch {
    private static final long SECONDS = 5;
    private static final long NANOS = SECONDS * 1_000_000_000;

    private final RankWatch watch;
    private boolean inVain;
    private long since;
    private long last;
    private boolean reported;

    PollingWatch(RankWatch watch) {
        this.watch = watch;
    }

    /** At each tick that finds something tested or awaited with a time limit, with the parts of that. */
    void onPolled(List<Operation> parts, long now) {
        Operation hopeless = null;
        for (Operation part : parts) {
            if (watch.departures().hasNoPartner(part) && !Waits.partnersOf(part).isEmpty()) {
                hopeless = part;
            }
        }
        if (!inVain || now - last > NANOS) {
            since = now;
        }
        inVain = hopeless != null;
        last = now;
        if (hopeless != null && !reported && now - since >= NANOS) {
            reported = true;
            watch.peers()
                    .warn("has tested in vain for " + SECONDS + " s, and may go on for ever: "
                            + watch.departures().explain(hopeless));
        }
    }
}
