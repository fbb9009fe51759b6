package io.jmpi.tune.simulation;

import java.util.function.Consumer;

/** The bytes of one message, while they cross their links. */
final class Flow {
    final Link[] links;
    final Clock.Alarm end;

    /** In bytes a second. */
    double rate;

    /** A full link on which no flow is faster: the reason that this one is no faster. */
    Link bottleneck;

    // What FairShares works with while it solves.
    boolean open;
    boolean settled;

    private double remaining;
    private double pace;
    private double since;

    Flow(Link[] links, long bytes, Consumer<Flow> atEnd) {
        this.links = links;
        bottleneck = links[0];
        remaining = (double) bytes;
        end = new Clock.Alarm(() -> atEnd.accept(this));
    }

    /** Goes on at {@link #rate} from now. */
    void adoptRate(Clock clock) {
        if (rate != pace) {
            remaining = Math.max(0, remaining - pace * (clock.now() - since));
            since = clock.now();
            pace = rate;
            clock.set(end, since + remaining / pace);
        }
    }
}
