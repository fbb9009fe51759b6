package io.jmpi.core.protocol;

import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Addresses;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Transport;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The receiver's half of the protocols. {@link Frames} describes what arrives. */
public final class Inbound implements FrameSink {
    /** Kept whatever this rank's budget, since a peer may have been given a larger one. */
    private static final long ALWAYS_KEPT_BYTES = 4 << 20;

    private static final int FRAMES_WHEN_DRAINING = 16;

    /** The frames of more receives than this are cheaper to take in batches. */
    private static final int FEW_RECEIVES = 8;

    private final Protocol protocol;
    private final Matcher matcher;
    private final Damage damage;
    private final Outbound outbound;
    private final ArrivalPool pool;

    private final long longestKeptBytes;

    /** The probes that wait for a message, oldest first. */
    final List<Probe> probes = new ArrayList<>();

    /** The receives whose data a transport is fetching. */
    final List<Receive> pulling = new ArrayList<>();

    /** The probes that hold an announced message, which its sender can no longer withdraw. */
    final Set<Probe> claims = new HashSet<>();

    int openRendezvous;

    private final long[] announcement = new long[Frames.EXPOSED_ANNOUNCEMENT_BYTES / Long.BYTES];

    Inbound(Protocol protocol) {
        this.protocol = protocol;
        matcher = protocol.matcher;
        outbound = protocol.outbound;
        pool = new ArrivalPool(protocol);
        damage = protocol.damage;
        longestKeptBytes = Math.clamp(protocol.budget.firstAllowance, ALWAYS_KEPT_BYTES, Frames.LONGEST_EAGER_BYTES);
    }

    @Override
    public int framesWanted() {
        int posted = matcher.postedCount;
        return posted > 0 ? posted : probes.isEmpty() ? FRAMES_WHEN_DRAINING : 1;
    }

    void post(Receive receive) {
        if ((matcher.oldest == null && damage.count == 0) || !tryEnd(receive)) {
            protocol.stirred |= !protocol.expectsReceives || receive.bytes > matcher.largeBytes;
            matcher.post(receive);
        }
    }

    /** Returns whether a message that has arrived, or some damage, decides the receive. */
    private boolean tryEnd(Receive receive) {
        if (damage.count != 0 && receive.endIf(damage.barring(receive))) {
            return true;
        }
        Arrival arrival = matcher.findArrival(receive.envelope, receive.peer);
        if (arrival == null) {
            return damage.count != 0 && receive.endIf(damage.barringWait(receive));
        }
        matcher.remove(arrival);
        deliver(arrival, receive);
        return true;
    }

    /**
     * Takes the peer's next frame if that is a whole message of a primitive type for a receive that is not posted, and that
     * would be the one to get it. Returns its length, or -1 having done nothing.
     */
    public long tryReceiveWhole(int rank, long envelope, int type, Object base, long offset, long room, int spinNanos) {
        return matcher.oldest != null || (matcher.postedCount > 0 && matcher.mayPrecede(envelope, rank))
                ? -1
                : tryTake(rank, envelope, type, base, offset, room, spinNanos);
    }

    /** The same for an operation that has begun, which is then over. */
    public boolean tryComplete(Operation operation, int spinNanos) {
        if (matcher.postedCount > FEW_RECEIVES || !(operation instanceof Receive receive) || !matcher.isNext(receive)) {
            return false;
        }
        long bytes = tryTake(
                receive.peer,
                receive.envelope,
                receive.signature,
                receive.base,
                receive.offset,
                receive.bytes,
                spinNanos);
        if (bytes < 0) {
            return false;
        }
        matcher.removeNext(receive);
        receive.match(receive.peer, receive.envelope, bytes, receive.signature);
        receive.complete();
        return true;
    }

    private long tryTake(int rank, long envelope, long signature, Object base, long offset, long room, int spinNanos) {
        Peer peer = protocol.peers.get(rank);
        // Waiting here for what then comes in pieces would only delay the first of them.
        boolean unlikely = peer.sentPieces && room > peer.wholeLimit;
        long bytes = unlikely || signature >= MessageTypes.OBJECT || peer.filling != null || peer.loss != null
                ? -1
                : peer.transport.tryTake(rank, Frames.eagerKind(signature), envelope, base, offset, room, spinNanos);
        if (bytes >= 0) {
            peer.framesReceived++;
            returnCredit(peer, bytes);
        }
        return bytes;
    }

    /** Gives a message that is out of matching to its receive. */
    void deliver(Arrival arrival, Receive receive) {
        Peer peer = protocol.peers.get(arrival.peer);
        receive.match(arrival.peer, arrival.envelope, arrival.bytes, arrival.signature);
        if (arrival.lent) {
            protocol.loans().repay(peer, arrival);
        }
        forgetLoan(arrival);
        if (arrival.loss != null) {
            receive.failure = peer.loss != null
                    ? peer.failureFor(receive.source())
                    : new Failure(ErrorClass.PROC_ABORTED, receive.source(), arrival.loss);
            receive.complete();
        } else if (arrival.carried) {
            takeCarried(peer, arrival.messageId, receive, arrival, 0);
        } else if (arrival.announced) {
            startRendezvous(peer, arrival, receive);
        } else {
            if (!arrival.free && !arrival.lent) {
                returnCredit(peer, arrival.bytes);
            }
            if (arrival.broken) {
                failBroken(receive);
            } else if (receive.store(arrival, 0, arrival.position)) {
                receive.complete();
            } else if (arrival.lent) {
                arrival.heir = receive;
                return;
            } else {
                peer.filling = receive;
            }
        }
        if (!arrival.lent || arrival.isWhole()) { // else its data may yet come
            pool.giveBack(arrival);
        }
    }

    @Override
    public boolean onFrame(int rank, int kind, long first, long second, Payload payload, long offset, int bytes) {
        Peer peer = protocol.peers.get(rank);
        if ((kind & Frames.TYPE_MASK) != Frames.EAGER || peer.loss != null) {
            return onOtherFrame(peer, kind, first, second, payload, offset, bytes);
        }
        peer.framesReceived++;
        long total = Frames.eagerBytes(second);
        long signature = Frames.eagerSignature(kind, second);
        peer.sentPieces = total > bytes;
        boolean sound = total >= bytes && total <= Frames.LONGEST_EAGER_BYTES && peer.filling == null;
        Receive receive = sound ? matcher.takeReceive(first, rank) : null;
        if (receive == null) {
            keepEager(peer, kind, first, second, payload, offset, bytes);
            return true;
        }
        receive.match(rank, first, total, signature);
        if ((kind & Frames.READY) == 0) {
            returnCredit(peer, total);
        }
        if (!receive.store(payload, offset, bytes) && !receive.storeMore(peer, Frames.MORE)) {
            peer.filling = receive;
            return true;
        }
        receive.complete();
        // With no receive left, a further message would be copied twice. The program may be about to ask for it.
        return matcher.postedCount > 0;
    }

    private void keepEager(Peer peer, int kind, long envelope, long second, Payload payload, long at, int bytes) {
        long total = Frames.eagerBytes(second);
        if (total < bytes || total > Frames.LONGEST_EAGER_BYTES || peer.filling != null) {
            protocol.onViolation(peer, "a malformed eager message");
            return;
        } else if (total > longestKeptBytes) {
            protocol.onViolation(peer, "an eager message of " + total + " bytes, for which it had no credit");
            return;
        }
        Arrival arrival = newArrival(peer, envelope, Frames.eagerSignature(kind, second), total, total);
        arrival.free = (kind & Frames.READY) != 0;
        if (!arrival.store(payload, at, bytes)) {
            peer.filling = arrival;
        }
        keep(arrival);
    }

    private Arrival newArrival(Peer peer, long envelope, long signature, long total, long capacity) {
        Arrival arrival = pool.take(capacity);
        arrival.peer = peer.rank;
        arrival.member = peer.rank;
        arrival.envelope = envelope;
        arrival.bytes = total;
        arrival.signature = signature;
        return arrival;
    }

    private void keep(Arrival arrival) {
        if (damage.count != 0 && isUnwanted(arrival)) {
            drop(arrival);
            return;
        }
        for (int i = 0; i < probes.size(); i++) {
            Probe probe = probes.get(i);
            if (Matcher.fits(arrival, probe.envelope, probe.peer)) {
                probes.remove(i--);
                probe.found(arrival);
                if (probe.claims) {
                    return;
                }
            }
        }
        matcher.keep(arrival);
    }

    /** An announced message stays until its sender, which hears of the damage too, withdraws it. */
    private boolean isUnwanted(Arrival arrival) {
        return (!arrival.announced || arrival.loss != null) && damage.isUnwanted(arrival.envelope);
    }

    /** Receives it into nothing, which returns its credit and takes its further pieces. */
    private void drop(Arrival arrival) {
        Receive nothing = new Receive(protocol.everyone(), "drop");
        nothing.address(arrival.peer, 0, true);
        deliver(arrival, nothing);
    }

    /** Frees the messages that nobody can receive any more, and their senders. */
    void dropUnwanted() {
        // First, since dropping a message may make a loan to one of these.
        for (Probe claim : List.copyOf(claims)) {
            if (damage.isRevoked(claim.space)) {
                claims.remove(claim);
                refuse(claim, Failure.revoked(), Frames.REVOKED);
            }
        }
        for (Arrival arrival = matcher.oldest, next; arrival != null; arrival = next) {
            next = arrival.newer;
            if (isUnwanted(arrival)) {
                matcher.remove(arrival);
                drop(arrival);
            } else if (damage.isUnwanted(arrival.envelope)) {
                forgetLoan(arrival);
            }
        }
    }

    private boolean onOtherFrame(
            Peer peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
        int frameType = Frames.frameType(kind);
        if (peer.loss != null) {
            return true;
        }
        protocol.stirred |= frameType != Frames.MORE && frameType != Frames.CREDIT;
        peer.framesReceived += frameType == Frames.NOTE && first < Notes.FIRST_PROMPT_SUBJECT ? 0 : 1;
        switch (frameType) {
            case Frames.MORE -> {
                return onMore(peer, payload, offset, bytes);
            }
            case Frames.DATA -> onData(peer, payload, offset, bytes);
            case Frames.ANNOUNCE -> onAnnounce(peer, kind, first, second, payload, offset, bytes);
            case Frames.CLEAR, Frames.DONE, Frames.CANCELLED -> outbound.onAnswer(peer, frameType, first, second);
            case Frames.CREDIT -> onCredit(peer, first);
            case Frames.RECALL -> protocol.budget.onRecall(peer, first);
            case Frames.RETURN -> onReturn(peer, first);
            case Frames.BROKEN -> onBroken(peer, first == Frames.DATA);
            case Frames.CANCEL -> onCancel(peer, first);
            case Frames.WITHDRAW_ALL -> onWithdrawAll(peer);
            case Frames.NOTE -> protocol.notes.onFrame(peer, first, second, payload, offset, bytes);
            default -> protocol.onViolation(peer, "a frame of kind " + kind);
        }
        return true;
    }

    private void onCredit(Peer peer, long credit) {
        if (credit < 0) {
            protocol.onViolation(peer, "a credit of " + credit + " bytes");
        } else {
            peer.credit += credit;
        }
    }

    private void onReturn(Peer peer, long credit) {
        protocol.budget.onReturn(peer, credit);
        protocol.loans().serveWaiting();
    }

    private boolean onMore(Peer peer, Payload payload, long offset, int bytes) {
        if (peer.filling instanceof Receive receive && bytes <= receive.messageBytes - receive.position) {
            if (receive.store(payload, offset, bytes) || receive.storeMore(peer, Frames.MORE)) {
                peer.filling = null;
                receive.complete();
                return matcher.postedCount > 0;
            }
        } else if (peer.filling instanceof Arrival arrival && bytes <= arrival.bytes - arrival.position) {
            if (arrival.store(payload, offset, bytes)) {
                peer.filling = null;
            }
        } else {
            protocol.onViolation(peer, "a piece of no message");
        }
        return true;
    }

    private void onData(Peer peer, Payload payload, long offset, int bytes) {
        Transfer next = peer.nextCleared();
        if (next instanceof Receive receive && bytes <= receive.messageBytes - receive.position) {
            if (receive.store(payload, offset, bytes) || receive.storeMore(peer, Frames.DATA)) {
                endCleared(peer);
                receive.complete();
            }
        } else if (next instanceof Arrival arrival && bytes <= arrival.bytes - arrival.position) {
            if (arrival.store(payload, offset, bytes)) {
                endCleared(peer);
            }
        } else {
            protocol.onViolation(peer, "data that was not asked for");
        }
    }

    /** Removes the transfer that the peer's DATA frames fill, if there is one. */
    private @Nullable Transfer endCleared(Peer peer) {
        Transfer first = peer.nextCleared();
        if (first != null) {
            peer.cleared.remove();
            openRendezvous--;
        }
        return first;
    }

    private void onBroken(Peer peer, boolean streamed) {
        Transfer victim = streamed ? endCleared(peer) : peer.filling;
        if (!streamed) {
            peer.filling = null;
        }
        if (victim instanceof Receive receive) {
            failBroken(receive);
        } else if (victim instanceof Arrival arrival) {
            arrival.broken = true;
        } else {
            protocol.onViolation(peer, "the end of no message");
        }
    }

    private static void failBroken(Receive receive) {
        receive.fail(new Failure(ErrorClass.BUFFER, receive.source(), "the sender's arena was closed in mid-message"));
        receive.complete();
    }

    private void onAnnounce(Peer peer, int kind, long envelope, long total, Payload payload, long at, int bytes) {
        boolean carried = (kind & Frames.CARRYING) != 0;
        int head = carried ? Frames.PLAIN_ANNOUNCEMENT_BYTES : bytes;
        boolean exposed = head == Frames.EXPOSED_ANNOUNCEMENT_BYTES;
        if (total < 0 || (!exposed && head != Frames.PLAIN_ANNOUNCEMENT_BYTES) || (carried && total != bytes - head)) {
            protocol.onViolation(peer, "a malformed announcement");
            return;
        }
        payload.copyTo(at, announcement, 0, head);
        Receive receive = matcher.takeReceive(envelope, peer.rank);
        if (carried && receive != null) {
            receive.match(peer.rank, envelope, total, announcement[1]);
            takeCarried(peer, announcement[0], receive, payload, at + head);
            return;
        }
        boolean asks = (kind & Frames.ASKING) != 0 && !carried && total <= Frames.LONGEST_EAGER_BYTES;
        if (asks) {
            protocol.budget.onShortage(peer, Frames.creditFor(total));
        }
        boolean mayBorrow = asks && receive == null && Frames.creditFor(total) <= protocol.budget.leastForLoans;
        Arrival arrival = newArrival(peer, envelope, announcement[1], total, carried || mayBorrow ? total : 0);
        arrival.store(payload, at + head, bytes - head);
        arrival.carried = carried;
        arrival.announced = true;
        arrival.messageId = announcement[0];
        arrival.exposed = exposed;
        arrival.remoteAddress = announcement[2];
        arrival.remoteKey = announcement[3];
        if (receive != null) {
            deliver(arrival, receive);
            return;
        } else if (mayBorrow && !(damage.count != 0 && damage.isUnwanted(envelope))) {
            protocol.loans().request(peer, arrival);
        }
        keep(arrival);
    }

    private void takeCarried(Peer peer, long messageId, Receive receive, Payload data, long at) {
        outbound.sendControl(peer, Frames.DONE, messageId, 0);
        receive.store(data, at, receive.messageBytes);
        returnCredit(peer, receive.messageBytes);
        receive.complete();
    }

    private void startRendezvous(Peer peer, Arrival arrival, Receive receive) {
        receive.messageId = arrival.messageId;
        if (receive.bytes() == 0) {
            outbound.sendControl(peer, Frames.DONE, arrival.messageId, 0);
            receive.complete();
            return;
        }
        openRendezvous++;
        protocol.stirred = true;
        if (!arrival.exposed || !pull(peer, arrival, receive)) {
            peer.cleared.add(receive);
            outbound.sendControl(peer, Frames.CLEAR | Transport.URGENT, arrival.messageId, 0);
        }
    }

    private boolean pull(Peer peer, Arrival arrival, Receive receive) {
        BulkMover mover = protocol.stopped ? null : peer.transport.bulk(peer.rank);
        if (mover == null) {
            return false;
        }
        receive.lease = protocol.addresses.lease(receive.base, mover.takesHeap());
        if (receive.lease == null) {
            return false;
        }
        long address = receive.lease.address(receive.offset);
        if (mover.pull(
                peer.rank, arrival.remoteAddress, arrival.remoteKey, address, receive.bytes(), new Pulled(receive))) {
            pulling.add(receive);
            return true;
        }
        receive.releaseLease();
        return false;
    }

    /** Hears of the end of a pull. */
    private final class Pulled implements BulkMover.Completion {
        private final Receive receive;
        private final Addresses.@Nullable Lease lease;

        Pulled(Receive receive) {
            this.receive = receive;
            lease = receive.lease;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public void onTransferred(@Nullable String problem) {
            if (receive.lease != lease) {
                return; // the pull has been revoked
            } else if (problem != null && protocol.canDoWithout(receive.sourcePeer)) {
                protocol.failPeer(receive.sourcePeer, problem);
                return;
            }
            receive.fail(problem == null ? null : new Failure(ErrorClass.OTHER, receive.source(), problem));
            finishPull(receive, problem != null);
        }
    }

    /** After the transports have revoked them. */
    void releasePulls() {
        for (Receive receive : pulling) {
            receive.releaseLease();
        }
    }

    private void finishPull(Receive receive, boolean failed) {
        Peer peer = protocol.peers.get(receive.sourcePeer);
        BulkMover mover = peer.transport.bulk(peer.rank);
        if (mover == null || !mover.tellsSender()) {
            outbound.sendControl(peer, Frames.DONE, receive.messageId, failed ? Frames.FAILED : 0);
        }
        pulling.remove(receive);
        receive.releaseLease();
        openRendezvous--;
        assert openRendezvous >= 0;
        receive.complete();
    }

    private void onCancel(Peer peer, long messageId) {
        Arrival arrival = matcher.findAnnounced(peer.rank, messageId);
        if (arrival != null && arrival.announced) {
            matcher.remove(arrival);
            forgetLoan(arrival);
            if (arrival.carried) {
                returnCredit(peer, arrival.bytes);
            }
            pool.giveBack(arrival);
            outbound.sendControl(peer, Frames.CANCELLED, messageId, 0);
        }
    }

    /** What follows a withdrawn message with its tag is lost too, since it would overtake that one. */
    private void onWithdrawAll(Peer peer) {
        protocol.forgetLoans(peer);
        Set<Long> broken = new HashSet<>();
        for (Arrival arrival = matcher.oldest; arrival != null; arrival = arrival.newer) {
            if (arrival.peer == peer.rank && (arrival.announced || broken.contains(arrival.envelope))) {
                if (arrival.announced) {
                    outbound.sendControl(peer, Frames.CANCELLED, arrival.messageId, 0);
                }
                arrival.announced = false;
                arrival.loss =
                        "the peer has already finished, and did not wait for a send with tag " + (int) arrival.envelope;
                broken.add(arrival.envelope);
            }
        }
        dropUnwanted();
    }

    private void forgetLoan(Arrival arrival) {
        if (arrival.awaitsLoan) {
            protocol.loans().forget(arrival);
        }
    }

    private void returnCredit(Peer peer, long messageBytes) {
        peer.creditOwed += messageBytes + Frames.MESSAGE_OVERHEAD;
        if (peer.creditOwed > peer.creditBatch) {
            protocol.budget.settle(peer, Frames.creditFor(messageBytes));
        }
    }

    /** Releases the senders of what was claimed and will never be received. They may be waiting to leave too. */
    void refuseClaimed() {
        for (Probe claim : claims) {
            refuse(claim, Failure.sessionClosed(), Frames.FAILED);
        }
        claims.clear();
    }

    private void refuse(Probe claim, Failure why, long answer) {
        Arrival arrival = Objects.requireNonNull(claim.claimed);
        claim.claimed = null;
        claim.fail(why);
        forgetLoan(arrival);
        Peer peer = protocol.peers.get(arrival.peer);
        outbound.sendControl(peer, Frames.DONE, arrival.messageId, answer);
        if (arrival.carried) {
            returnCredit(peer, arrival.bytes);
        }
    }

    /** Fails the matched receives whose data a peer that has left will not send. */
    void abandon(Peer peer) {
        protocol.forgetLoans(peer);
        protocol.budget.onGone(peer);
        for (Transfer cleared; (cleared = endCleared(peer)) != null; ) {
            if (cleared instanceof Receive receive) {
                receive.fail(
                        peer.loss != null ? peer.failureFor(receive.source()) : Failure.peerLeft(receive.source()));
                receive.complete();
            } else if (cleared instanceof Arrival arrival) {
                arrival.loss = peer.loss != null ? peer.loss : "the peer finished in mid-message";
            }
        }
    }

    /** For a peer that is lost, and whose pulls are revoked. */
    void fail(Peer peer) {
        for (Arrival arrival = matcher.oldest; arrival != null; arrival = arrival.newer) {
            markIfLost(arrival, peer);
        }
        for (Probe claim : claims) {
            markIfLost(Objects.requireNonNull(claim.claimed), peer);
        }
        Transfer filling = peer.filling;
        peer.filling = null;
        if (filling instanceof Arrival arrival) {
            arrival.loss = peer.loss;
        } else if (filling instanceof Receive receive) {
            receive.fail(peer.failureFor(receive.source()));
            receive.complete();
        }
        abandon(peer);
        for (Receive receive : List.copyOf(pulling)) {
            if (receive.sourcePeer == peer.rank) {
                receive.fail(peer.failureFor(receive.source()));
                finishPull(receive, true);
            }
        }
        List<Operation> waiting = new ArrayList<>(probes);
        waiting.addAll(matcher.postedReceives());
        for (Operation each : waiting) {
            if (each.awaitedPeer() == peer.rank) {
                each.giveUp(peer.failureFor(each.awaitedMember()));
            }
        }
    }

    private static void markIfLost(Arrival arrival, Peer peer) {
        if (arrival.peer == peer.rank && arrival.announced) {
            arrival.loss = peer.loss;
        }
    }

    @Override
    public void onPeerLost(int peer, String cause) {
        protocol.failPeer(peer, cause);
    }

    @Override
    public void onPeerDied(int peer, String cause) {
        protocol.failDeadPeer(peer, cause);
    }
}
