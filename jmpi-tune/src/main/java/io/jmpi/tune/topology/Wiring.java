package io.jmpi.tune.topology;

import io.jmpi.tune.topology.Topology.Channel;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** The channels of a network while it is being built. */
final class Wiring {
    static final int MAX_ROUTERS = 65_536;
    static final int MAX_CHANNELS = 1 << 20;

    private final Set<Channel> channels = new LinkedHashSet<>();
    private final int routers;
    private final int hostRouters;
    private final int[] sides;

    Wiring(long routers, long hostRouters, int[] sides) {
        if (routers > MAX_ROUTERS) {
            throw new IllegalArgumentException("a network has at most " + MAX_ROUTERS + " routers");
        }
        this.routers = (int) routers;
        this.hostRouters = (int) hostRouters;
        this.sides = sides;
    }

    Wiring(long routers) {
        this(routers, routers, new int[0]);
    }

    void link(int a, int b) {
        channel(a, b);
        channel(b, a);
    }

    void channel(int from, int to) {
        if (from != to && channels.add(new Channel(from, to)) && channels.size() > MAX_CHANNELS) {
            throw new IllegalArgumentException("a network has at most " + MAX_CHANNELS + " channels");
        }
    }

    boolean has(Channel channel) {
        return channels.contains(channel);
    }

    void remove(Collection<Channel> failed) {
        failed.forEach(channels::remove);
    }

    int hostRouters() {
        return hostRouters;
    }

    Topology topology(String name, int cpusPerRouter) {
        return new Topology(name, routers, hostRouters, cpusPerRouter, sides, channels);
    }
}
