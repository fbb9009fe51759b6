package io.jmpi.fabric;

import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The peers that this rank has dealt with. An address is fetched, and state made, on first use. */
final class Peers {
    private static final String ADDRESS_KEY = "fabric";
    private static final String FINISHED_KEY = "finished";

    private final Bootstrap bootstrap;
    private final Executor launcherThread;
    private final Wire wire;
    private final Clock clock;
    private final Card own;
    private final @Nullable Peer[] byRank;
    private final List<Peer> known = new ArrayList<>();
    private final List<Peer> unreported = new ArrayList<>();
    private boolean leaving;

    Peers(Bootstrap bootstrap, Executor launcherThread, Wire wire, Clock clock) {
        this.bootstrap = bootstrap;
        this.launcherThread = launcherThread;
        this.wire = wire;
        this.clock = clock;
        byRank = new Peer[bootstrap.size()];
        own = wire.card();
    }

    void publish() {
        bootstrap.put(ADDRESS_KEY, own.encode());
    }

    /** Whether no lower rank fell back to TCP, so that one rank speaks for the job. Valid after the fence. */
    boolean isFirstToFallBack() {
        for (int rank = 0; rank < bootstrap.rank(); rank++) {
            if (cardOf(rank).fellBack()) {
                return false;
            }
        }
        return true;
    }

    private Card cardOf(int rank) {
        return Card.decode(bootstrap.get(rank, ADDRESS_KEY));
    }

    /**
     * Whether the launcher can tell the others that a rank has finished. All but jmpiexec show a value only after a
     * fence, and some fail or block when asked for a missing one.
     */
    boolean launcherTellsOfFinish() {
        return bootstrap.statusLine() != null;
    }

    /** From now on, a peer with which no frame was exchanged is given up in silence. */
    void beginLeaving() {
        leaving = true;
    }

    /** Tells the ranks that get no goodbye: this one has never dealt with them, or the connection loses it. */
    void publishFinish() {
        if (launcherTellsOfFinish()) {
            launcherThread.execute(() -> {
                try {
                    bootstrap.put(FINISHED_KEY, own.name());
                } catch (MpiException e) {
                    // The launcher has gone, and the job with it.
                }
            });
        }
    }

    /** Nothing of a finished peer is on its way: it has waited for the answer of each rank that it sent a frame to. */
    void askWhetherFinished(Peer peer) {
        try {
            // A rank may be a script that runs one program after another, so the entry names the endpoint.
            if (!peer.left
                    && launcherTellsOfFinish()
                    && Arrays.equals(bootstrap.get(peer.rank, FINISHED_KEY), peer.card.name())) {
                peer.left = true;
                peer.lostBecause = "it has finished";
                unreported.remove(peer);
            }
        } catch (MpiException e) {
            // There is no such entry yet.
        }
    }

    int ownRank() {
        return bootstrap.rank();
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
        Card card = cardOf(rank);
        boolean compatible = own.canTalkTo(card);
        // libfabric reads as many bytes as its own names have.
        boolean sameFormat = compatible && card.name().length == own.name().length;
        Peer peer = new Peer(rank, sameFormat ? wire.addressOf(card.name()) : Wire.NO_ADDRESS, card);
        byRank[rank] = peer;
        known.add(peer);
        if (!compatible) {
            lose(
                    peer,
                    "it uses " + card.provider() + ", but this rank uses " + own.provider() + ". Set "
                            + FabricSettings.PROVIDER.variable() + " to a provider that all hosts have, with libfabric"
                            + " versions that agree on its protocol");
        } else if (peer.address == Wire.NO_ADDRESS) {
            loseContact(peer, "its address is of another kind");
        }
        return peer;
    }

    /** Gives up a peer for an error of its connection, which may never have worked. */
    void loseConnection(Peer peer, String cause) {
        loseContact(peer, wasReached(peer) ? "the connection broke: " + cause : cause);
    }

    /** Gives up a peer that cannot be sent to, and adds the likely cures. */
    void loseContact(Peer peer, String cause) {
        String memlock = Offer.isVerbs(own.provider()) ? RdmaHost.memlockAdvice() : null;
        String network = wasReached(peer)
                ? ""
                : ". Set " + FabricSettings.INTERFACE.variable() + " to a network that all hosts share";
        lose(peer, cause + network + (memlock == null ? "" : ". " + memlock));
    }

    /** Only the provider {@code sockets} takes a packet before it has a connection. */
    private boolean wasReached(Peer peer) {
        return peer.hasAnswered() || (peer.connected && !own.provider().equals("sockets"));
    }

    /** Gives the peer up. Errors after its goodbye only show that it has exited. */
    void lose(Peer peer, String cause) {
        if (peer.lostBecause == null) {
            peer.lostBecause = "from " + own.place() + " to " + peer.card.place() + ": " + cause;
            // A peer that refuses packets may have been gone for a while already.
            peer.lossDueAt = (peer.refused ? peer.refusedSince : clock.nanos()) + Transport.LOSS_DELAY_NANOS;
            if (!peer.left && (peer.hasFrames || !leaving)) {
                unreported.add(peer);
            }
        }
    }

    boolean hasLosses() {
        return !unreported.isEmpty();
    }

    /** Tells the sink of each lost peer, once the reads from it have had time to end. Returns how many. */
    int reportLosses(FrameSink sink) {
        int reported = 0;
        for (int i = unreported.size() - 1; i >= 0; i--) {
            Peer peer = unreported.get(i);
            // Over a cut network a read never ends. The engine then fails as a whole, and polls no more.
            long patience = peer.openPulls == 0 ? 0 : Transport.LOSS_DELAY_NANOS / 2;
            if (clock.nanos() - peer.lossDueAt >= patience) {
                unreported.remove(i);
                reported++;
                askWhetherFinished(peer);
                if (!peer.left) {
                    sink.onPeerLost(peer.rank, Objects.requireNonNull(peer.lostBecause));
                }
            }
        }
        return reported;
    }
}
