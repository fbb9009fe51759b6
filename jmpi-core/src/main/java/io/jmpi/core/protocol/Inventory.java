package io.jmpi.core.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is pending in a {@link Protocol}, for those who watch it. It changes nothing. For whoever holds the protocol. */
public final class Inventory {
    private final Protocol protocol;

    /**
     * The frames of the program's messages between this rank and a peer.
     *
     * @param sending whether data waits for room on the way there
     */
    public record Traffic(int peer, long sent, long received, boolean sending) {}

    Inventory(Protocol protocol) {
        this.protocol = protocol;
    }

    /** Adds the sends, receives and probes that are not over. */
    public void addPending(List<Operation> all) {
        all.addAll(protocol.inbound.probes);
        all.addAll(protocol.matcher.postedReceives());
        all.addAll(protocol.inbound.pulling);
        all.addAll(protocol.outbound.announcedSends());
        for (Peer peer : protocol.peers.inUse()) {
            for (Transfer cleared : peer.cleared) {
                Transfer receive = cleared instanceof Arrival arrival ? arrival.heir : cleared;
                if (receive != null) {
                    all.add(receive);
                }
            }
            all.addAll(peer.streams);
            for (Send send = peer.unsent.first; send != null; send = send.behind) {
                all.add(send);
            }
            if (peer.filling instanceof Receive receive) {
                all.add(receive);
            }
        }
    }

    /** The others follow by {@link Arrival#newer}. */
    public @Nullable Arrival oldestUnmatched() {
        return protocol.matcher.oldest;
    }

    public @Nullable Arrival findUnmatched(long envelope, int peer) {
        return protocol.matcher.findArrival(envelope, peer);
    }

    /** For each peer that this rank has dealt with. */
    public List<Traffic> traffic() {
        List<Traffic> all = new ArrayList<>();
        for (Peer peer : protocol.peers.inUse()) {
            boolean sending = !peer.unsent.isEmpty() || !peer.streams.isEmpty();
            all.add(new Traffic(peer.rank, peer.framesSent, peer.framesReceived, sending));
        }
        return all;
    }
}
