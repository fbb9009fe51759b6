package io.jmpi.fabric;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.fabric.bindings.C;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The peers that this rank has dealt with. An address is fetched, and state made, on first use. */
final class Peers {
    private static final String ADDRESS_KEY = "fabric";

    private final Bootstrap bootstrap;
    private final Domain domain;
    private final @Nullable Peer[] byRank;
    private final List<Peer> known = new ArrayList<>();
    private final List<Peer> unreported = new ArrayList<>();

    Peers(Bootstrap bootstrap, Domain domain) {
        this.bootstrap = bootstrap;
        this.domain = domain;
        byRank = new Peer[bootstrap.size()];
    }

    void publish(byte[] name) {
        ByteBuffer value = ByteBuffer.allocate(Integer.BYTES + name.length);
        bootstrap.put(ADDRESS_KEY, value.putInt(domain.protocol()).put(name).array());
    }

    int size() {
        return byRank.length;
    }

    List<Peer> known() {
        return known;
    }

    boolean hasLeft(int rank) {
        Peer peer = byRank[rank];
        return peer != null && peer.left;
    }

    Peer get(int rank) {
        Peer peer = byRank[rank];
        return peer != null ? peer : resolve(rank);
    }

    private Peer resolve(int rank) {
        byte[] value = bootstrap.get(rank, ADDRESS_KEY);
        boolean compatible =
                value.length > Integer.BYTES && ByteBuffer.wrap(value).getInt() == domain.protocol();
        long address =
                compatible ? domain.insert(Arrays.copyOfRange(value, Integer.BYTES, value.length)) : C.FI_ADDR_UNSPEC();
        Peer peer = new Peer(rank, address);
        byRank[rank] = peer;
        known.add(peer);
        if (address == C.FI_ADDR_UNSPEC()) {
            lose(
                    peer,
                    "its address is not one for " + domain.provider
                            + "; all ranks need the same provider, and libfabric versions that agree on its protocol");
        }
        return peer;
    }

    /** Gives the peer up. Errors after its goodbye only show that it has exited. */
    void lose(Peer peer, String cause) {
        if (peer.lostBecause == null) {
            peer.lostBecause = cause;
            if (!peer.left) {
                unreported.add(peer);
            }
        }
    }

    boolean hasLosses() {
        return !unreported.isEmpty();
    }

    /** Tells the sink of each lost peer, once no read from it can still write to memory. Returns how many. */
    int reportLosses(FrameSink sink) {
        int reported = 0;
        for (int i = unreported.size() - 1; i >= 0; i--) {
            Peer peer = unreported.get(i);
            if (peer.openPulls == 0) {
                unreported.remove(i);
                reported++;
                if (!peer.left) {
                    sink.onPeerLost(peer.rank, Objects.requireNonNull(peer.lostBecause));
                }
            }
        }
        return reported;
    }
}
