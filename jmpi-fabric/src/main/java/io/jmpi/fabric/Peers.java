package io.jmpi.fabric;

import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The peers that this rank has dealt with. State is made, and an address asked for, on first use. */
final class Peers implements Directory.Listener {
    /** How long reads from a lost peer may go on once its loss is due. Over a cut network they never end. */
    static final long READ_PATIENCE_NANOS = Transport.LOSS_DELAY_NANOS / 2;

    final Directory directory;

    private final int ownRank;
    private final Wire wire;
    private final Clock clock;
    private final Card own;
    private @Nullable Peer[] byRank;
    private final List<Peer> known = new ArrayList<>();
    private final List<Peer> unreported = new ArrayList<>();
    private boolean leaving;
    private @Nullable String whyAllLost;

    Peers(Directory directory, Wire wire, Clock clock) {
        this.directory = directory;
        this.wire = wire;
        this.clock = clock;
        ownRank = directory.ownRank;
        byRank = new Peer[directory.size()];
        own = wire.card();
    }

    /** From now on, a peer with which no frame was exchanged is given up in silence. */
    void beginLeaving() {
        leaving = true;
    }

    void askWhetherFinished(Peer peer) {
        if (!peer.left && directory.tellsOfFinish) {
            peer.finishQuestions++;
            directory.askWhetherFinished(peer, this);
        }
    }

    /** Nothing of a finished peer is on its way: it has waited for the answer of each rank that it sent a frame to. */
    @Override
    public void onFinishKnown(Peer peer, boolean finished) {
        peer.finishQuestions--;
        if (finished && !peer.left) {
            peer.left = true;
            peer.lostBecause = "it has finished";
            unreported.remove(peer);
        }
    }

    int ownRank() {
        return ownRank;
    }

    int size() {
        return byRank.length;
    }

    /** For a bridge, whose numbers grow. */
    void makeRoomFor(int rank) {
        if (rank >= byRank.length) {
            byRank = Arrays.copyOf(byRank, Math.max(rank + 1, 2 * byRank.length));
        }
    }

    /** A peer stays on this list until the {@link Retirement#sweep} after it has retired. */
    List<Peer> known() {
        return known;
    }

    int countTakingFrames() {
        int count = 0;
        for (Peer peer : known) {
            count += peer.takesFrames() ? 1 : 0;
        }
        return count;
    }

    boolean hasLeft(int rank) {
        Peer peer = byRank[rank];
        return peer != null && peer.left;
    }

    Peer get(int rank) {
        Peer peer = byRank[rank];
        return peer != null ? peer : add(rank);
    }

    private Peer add(int rank) {
        Peer peer = new Peer(rank);
        byRank[rank] = peer;
        known.add(peer);
        if (whyAllLost != null) {
            lose(peer, whyAllLost);
        } else {
            directory.fetchCard(peer, this);
        }
        return peer;
    }

    @Override
    public void onNoCard(Peer peer, String cause) {
        lose(peer, cause);
    }

    @Override
    public void onCard(Peer peer, Card card) {
        peer.card = card;
        boolean compatible = own.canTalkTo(card);
        peer.address = compatible ? wire.addressOf(card.name()) : Wire.NO_ADDRESS;
        if (!compatible) {
            lose(
                    peer,
                    "it uses " + card.provider() + ", but this rank uses " + own.provider() + ". Set "
                            + FabricSettings.PROVIDER.variable()
                            + " to none, or to a provider that all hosts have, with"
                            + " libfabric versions that agree on its protocol");
        } else if (peer.address == Wire.NO_ADDRESS) {
            loseContact(peer, "its address is of another kind");
        }
    }

    /** Takes over an error that the wire has found by itself, and lets it rest once the peer is past needing it. */
    void consultWire(Peer peer) {
        if (peer.address == Wire.NO_ADDRESS) {
            return;
        }
        if (peer.lostBecause != null || (peer.left && Leaving.isPastGrace(peer, clock.nanos()))) {
            wire.stopConnecting(peer.address);
        } else if (wire.errorOf(peer.address) != 0) {
            loseConnection(peer, wire.describe(wire.errorOf(peer.address), "connect"));
        }
    }

    /** Gives up a peer for an error of its connection, which may never have worked. */
    void loseConnection(Peer peer, String cause) {
        loseContact(peer, wasReached(peer) ? "the connection broke: " + cause : cause);
    }

    /** Gives up a peer that cannot be sent to, and adds the likely cures. */
    void loseContact(Peer peer, String cause) {
        String memlock = Offer.isVerbs(own.provider()) ? RdmaHost.memlockAdvice() : null;
        String trouble = wire.ownTrouble();
        String network = trouble != null
                ? ". " + trouble
                : wasReached(peer)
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
            peer.lostBecause = "from " + wire.card().place() + (peer.card == null ? "" : " to " + peer.card.place())
                    + ": " + cause;
            // A peer that refuses packets may have been gone for a while already.
            peer.lossDueAt = (peer.refused ? peer.refusedSince : clock.nanos()) + Transport.LOSS_DELAY_NANOS;
            if (!peer.left && (peer.hasFrames || !leaving)) {
                unreported.add(peer);
            }
        }
    }

    /** Gives up a peer that the engine has given up already, so that there is nothing to report. */
    void forget(Peer peer) {
        lose(peer, "it has been given up");
        unreported.remove(peer);
    }

    /** The wire has stopped, or is of no more use. */
    void loseAll(String cause) {
        whyAllLost = cause;
        for (Peer peer : known) {
            lose(peer, cause);
        }
    }

    boolean areAllLost() {
        return whyAllLost != null;
    }

    /** Whether the peer is lost, and the engine knows that or need not. */
    boolean isWrittenOff(Peer peer) {
        return peer.lostBecause != null && !unreported.contains(peer);
    }

    boolean hasLosses() {
        return !unreported.isEmpty();
    }

    /**
     * Tells the sink of a lost peer, once the reads from it have had time to end, and the launcher has denied that it
     * has finished. Returns how many.
     */
    int reportLosses(FrameSink sink) {
        int reported = 0;
        // The sink may change the list.
        for (Peer peer = takeDueLoss(); peer != null; peer = takeDueLoss()) {
            reported++;
            if (!peer.left) {
                sink.onPeerLost(peer.rank, Objects.requireNonNull(peer.lostBecause));
            }
        }
        return reported;
    }

    private @Nullable Peer takeDueLoss() {
        for (int i = 0; i < unreported.size(); i++) {
            Peer peer = unreported.get(i);
            if (clock.nanos() - peer.lossDueAt >= (peer.openPulls == 0 ? 0 : READ_PATIENCE_NANOS)) {
                if (!peer.askedBeforeLoss) {
                    peer.askedBeforeLoss = true;
                    askWhetherFinished(peer);
                }
                if (peer.finishQuestions == 0) {
                    return unreported.remove(i);
                }
            }
        }
        return null;
    }
}
