package io.jmpi.tune.simulation;

/** The bytes of one message, while they cross their links. */
final class Flow {
    final Link[] links;
    final Runnable atEnd;

    /** In bytes a second. */
    double rate;

    /** When the last byte leaves, if the rate stays. */
    double end = Double.POSITIVE_INFINITY;

    /** A full link on which no flow is faster: the reason that this one is no faster. */
    Link bottleneck;

    // What FairShares works with while it solves.
    boolean open;
    boolean settled;

    private double remaining;
    private double pace;
    private double since;

    Flow(Link[] links, long bytes, Runnable atEnd) {
        this.links = links;
        this.atEnd = atEnd;
        bottleneck = links[0];
        remaining = (double) bytes;
    }

    /** Goes on at {@link #rate} from now. */
    void adoptRate(double now) {
        if (rate != pace) {
            remaining = Math.max(0, remaining - pace * (now - since));
            since = now;
            pace = rate;
            end = since + remaining / pace;
        }
    }
}
