package io.jmpi.core.protocol;

import io.jmpi.core.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ranks that this one can reach, itself included, by their numbers in the world. It only grows. */
final class PeerTable {
    /** What each peer starts with, as its share of this rank's budget for unexpected data. */
    final long credit;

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

    int add(Transport route) {
        if (size == routes.length) {
            routes = Arrays.copyOf(routes, 2 * size);
            peers = Arrays.copyOf(peers, 2 * size);
        }
        routes[size] = route;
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

    /** Null unless the two ranks have dealt with each other. */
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
