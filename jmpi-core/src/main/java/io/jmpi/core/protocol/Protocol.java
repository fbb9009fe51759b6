package io.jmpi.core.protocol;

import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Addresses;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Transport;
import io.jmpi.spi.Failure;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's matching, protocols and flow control, over its transports. It is deterministic: it has no lock, thread or clock,
 * and its state follows from the calls made to it and the frames that it is given. One thread at a time may <em>hold</em> it,
 * that is, call it or the methods of its unfinished operations.
 */
public final class Protocol {
    /** This rank's number in the world. */
    public final int rank;

    /** The peers from this number on are of other jobs. */
    public final int worldSize;

    public final Damage damage = new Damage(this);
    public final Notes notes = new Notes(this);
    public final Inventory inventory = new Inventory(this);

    public final Outbound outbound;
    public final Inbound inbound;

    /** Set by all that eager messages and small receives do not explain, such as a rendezvous or a backlog. The holder clears it. */
    public boolean stirred;

    /** Whether small receives may be posted without stirring it. The holder sets it. */
    public boolean expectsReceives;

    /** Whether the loss of a rank of the world fails only what needs it, as that of another job's always does. */
    public boolean survives;

    final Budget budget;
    final PeerTable peers;
    final Addresses addresses;
    final Matcher matcher;

    /** Once set, no address is given out, since nothing would take it back. */
    boolean stopped;

    private final List<Transport> transports;
    private final Listener listener;
    private @Nullable MessageSpace everyone;
    private @Nullable Loans loans;
    private boolean leaving;

    /** Hears of what only the floors above can decide on. It may be called from within a poll. */
    public interface Listener {
        /** The rank cannot do without the peer. The operations that needed that have failed. */
        void onPeerLost(int peer, Failure why);

        /** A peer has sent what no rank may. */
        void onViolation(Failure why);
    }

    /**
     * Attaches itself to the transports.
     *
     * @param routes the transport to each rank
     * @param budget how many bytes of unexpected data those ranks may send in all
     */
    public Protocol(
            int rank,
            List<Transport> transports,
            Transport[] routes,
            long budget,
            Addresses addresses,
            Listener listener) {
        this.rank = rank;
        worldSize = routes.length;
        this.transports = transports;
        this.addresses = addresses;
        this.listener = listener;
        this.budget = new Budget(this, budget, routes.length);
        peers = new PeerTable(routes, this.budget.firstAllowance);
        matcher = new Matcher(transports.getLast().eagerLimit());
        outbound = new Outbound(this);
        inbound = new Inbound(this);
        for (Transport transport : transports) {
            transport.attach(inbound);
        }
    }

    /** The space of unmatched messages, in which every peer is its own member. Barring it bars no communicator. */
    MessageSpace everyone() {
        if (everyone == null) {
            int[] ranks = new int[peers.size()];
            for (int peer = 0; peer < ranks.length; peer++) {
                ranks[peer] = peer;
            }
            everyone = new MessageSpace(this, rank, Envelopes.ASIDE, ranks, new int[ranks.length]);
        }
        return everyone;
    }

    /** Made on first use, since a small job needs none. */
    Loans loans() {
        if (loans == null) {
            loans = new Loans(this);
        }
        return loans;
    }

    /** The peer will send no more data, of messages that are announced or cleared. */
    void forgetLoans(Peer peer) {
        if (loans != null) {
            loans.forgetAll(peer);
        }
    }

    boolean isLeaving() {
        return leaving;
    }

    public int peerCount() {
        return peers.size();
    }

    public Transport routeTo(int peer) {
        return peers.routeTo(peer);
    }

    /** Returns the number of a new peer of another job, by which the transport, one of this protocol's, must know it too. */
    public int addPeer(Transport route, String name) {
        assert transports.contains(route);
        everyone = null;
        return peers.add(route, name);
    }

    /** See {@link Transport#hasLeft}. Nothing is known of a peer that is lost. */
    public boolean hasLeft(int peer) {
        return !damage.lost.get(peer) && routeTo(peer).hasLeft(peer);
    }

    /**
     * Call it after {@link #hasLeft}, before going on without such a peer: one of this host may have given this rank up, and then
     * finished. It has left word of that, which fails this rank. Returns false if the rank has failed.
     */
    public boolean isStillWanted() {
        transports.getFirst().checkExclusion();
        return !stopped;
    }

    /**
     * Gives a peer up. Exactly the operations that need it fail, now and from now on, and it can no longer touch this rank's
     * memory. What it has sent whole can still be received, and {@link Damage} says what else fails if the rank goes on.
     */
    public void failPeer(int lost, String cause) {
        Peer peer = peers.get(lost);
        if (peer.loss == null) {
            peer.loss = "lost " + peer.name() + ": " + cause;
            peer.dispensable = canDoWithout(lost);
            if (peer.dispensable && leaving && isMoving()) {
                transports.getFirst().exclude(lost); // see withdrawReceives
            }
            peer.transport.revokePulls(lost);
            outbound.fail(peer);
            inbound.fail(peer);
            if (peer.dispensable) {
                damage.onLoss(peer);
            } else {
                damage.count++; // so that later receives look for it
                listener.onPeerLost(lost, peer.failureFor(-1));
            }
        }
    }

    /** The same for a peer that all survivors will give up. */
    public void failDeadPeer(int dead, String cause) {
        if (canDoWithout(dead)) {
            damage.dead.set(dead);
            transports.getFirst().exclude(dead);
        }
        failPeer(dead, cause);
    }

    /** Of a peer that is lost: a sentence that names it and the cause. */
    public String lossOf(int peer) {
        return Objects.requireNonNull(peers.get(peer).loss);
    }

    boolean canDoWithout(int peer) {
        return peer != rank && (survives || peer >= worldSize);
    }

    /** For a peer that has finished, and whose last frame has been read: fails what was moving. */
    public void abandon(int finished) {
        Peer peer = peers.find(finished);
        if (peer != null) {
            outbound.abandon(peer);
            inbound.abandon(peer);
        }
    }

    /** The rank has failed, and the program gets its buffers back: takes back every address that was given out. */
    public void stop() {
        stopped = true;
        outbound.revokeExposures();
        for (Transport transport : transports) {
            transport.revokePulls(Transport.ALL_PEERS);
        }
        inbound.releasePulls();
    }

    public boolean isStopped() {
        return stopped;
    }

    void onViolation(Peer peer, String what) {
        listener.onViolation(new Failure(ErrorClass.OTHER, -1, peer.name() + " sent " + what));
    }

    /** Whether only the lack of credit keeps a message of this size from going eagerly. */
    public boolean lacksCredit(int peer, long bytes) {
        Peer to = peers.get(peer);
        return bytes <= to.eagerLimit && Frames.creditFor(bytes) > to.credit;
    }

    /** Whether a network can fetch a message of that length from the peer's array, with no copy of jmpi's on either side. */
    public boolean fetchesOverNetwork(int peer, long bytes) {
        Peer from = peers.get(peer);
        BulkMover mover = bytes > from.eagerLimit && !from.transport.equals(transports.getFirst())
                ? from.transport.bulk(peer)
                : null;
        return mover != null && mover.takesHeap() && addresses.pinsArrays();
    }

    /** Sends what waited for room, and returns the number of frames. */
    public int flush() {
        return outbound.hasBacklog ? outbound.flush() : 0;
    }

    public boolean hasBacklog() {
        return outbound.hasBacklog;
    }

    /** Grows with every frame that is sent. */
    public long framesSent() {
        return outbound.framesSent;
    }

    public boolean hasPosted() {
        return matcher.postedCount > 0 || matcher.standingCount > 0;
    }

    /** Whether data is moving to a receive that has matched an announced message. */
    public boolean isFetching() {
        return inbound.openRendezvous > 0;
    }

    /** Whether a message may be announced, or is, so that a peer may be waiting for this rank to act. */
    public boolean isInRendezvous() {
        return inbound.openRendezvous > 0 || matcher.hasLargePosted() || outbound.hasAnnounced();
    }

    /** Whether the operation is a posted receive from one peer, for a message that is likely to be announced. */
    public boolean awaitsAnnouncement(Operation operation) {
        return matcher.hasLargePosted()
                && operation instanceof Receive receive
                && receive.previous != null
                && receive.peer >= 0
                && matcher.isLarge(receive);
    }

    /** Whether jmpi may turn to the peer of its own accord, since it would notice if that had finished. */
    public boolean mayApproach(int peer) {
        Peer known = peers.find(peer);
        return routeTo(peer).alwaysSeesLeaving(peer)
                || (known != null && (known.framesReceived > 0 || known.hasSentNote));
    }

    /**
     * For a rank that begins to leave: withdraws the receives that are unmatched. It also excludes the peers that it has given up.
     * Those of this host would take it for finished, and so might find a majority though it has voted for another.
     */
    public void withdrawReceives() {
        leaving = true;
        for (int lost = damage.lost.nextSetBit(0); lost >= 0; lost = damage.lost.nextSetBit(lost + 1)) {
            transports.getFirst().exclude(lost);
        }
        for (Receive receive : matcher.postedReceives()) {
            receive.failIfWithdrawnByClose();
            receive.withdraw();
        }
    }

    /** For the same, between polls, until nothing {@link #isMoving}. Returns how many sends it has withdrawn now. */
    public int withdrawSends() {
        inbound.refuseClaimed();
        return outbound.hasBacklog ? 0 : outbound.withdrawAll();
    }

    public boolean isMoving() {
        return outbound.hasBacklog || outbound.hasAnnounced() || inbound.openRendezvous > 0;
    }

    /**
     * Whether the rank has said goodbye, or will before its next poll. It then answers nothing, since no frame may follow a
     * goodbye. Peers that wait for an answer see that it has left.
     */
    public boolean hasFinished() {
        return leaving && !isMoving();
    }

    public void addCounters(Map<String, Long> counters) {
        for (Transport transport : transports) {
            transport.addCounters(counters);
        }
        counters.put("handshakes", outbound.announcements());
        counters.put("loans", loans == null ? 0 : loans.made);
    }
}
