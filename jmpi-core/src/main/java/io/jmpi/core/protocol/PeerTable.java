package io.jmpi.core.protocol;

import io.jmpi.core.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ranks that this one can reach, itself included, by their numbers in the world. Those of other jobs follow, as it meets them. */
final class PeerTable {
    /** What each rank of the world starts with. */
    private final long credit;

    private Transport[] routes;
    private @Nullable Peer[] peers;
    private int size;

    PeerTable(Transport[] routes, long credit) {
        this.routes = routes.clone();
        this.credit = credit;
        peers = new Peer[routes.length];
        size = routes.length;
    }

    int size() {
        return size;
    }

    int add(Transport route, String name) {
        if (size == routes.length) {
            routes = Arrays.copyOf(routes, 2 * size);
            peers = Arrays.copyOf(peers, 2 * size);
        }
        routes[size] = route;
        // Both ends must know it, and two jobs differ in their sizes and budgets.
        Peer peer = new Peer(size, route, Budget.FULL_ALLOWANCE);
        peer.foreignName = name;
        peers[size] = peer;
        return size++;
    }

    Transport routeTo(int rank) {
        return routes[rank];
    }

    Peer get(int rank) {
        Peer peer = peers[rank];
        return peer != null ? peer : open(rank);
    }

    private Peer open(int rank) {
        assert rank < size;
        Peer peer = new Peer(rank, routes[rank], credit);
        peers[rank] = peer;
        return peer;
    }

    /** Null unless the two ranks have dealt with each other, or have met. */
    @Nullable
    Peer find(int rank) {
        return peers[rank];
    }

    /** All that {@link #find} finds. */
    List<Peer> inUse() {
        List<Peer> used = new ArrayList<>();
        for (Peer peer : peers) {
            if (peer != null) {
                used.add(peer);
            }
        }
        return used;
    }
}
