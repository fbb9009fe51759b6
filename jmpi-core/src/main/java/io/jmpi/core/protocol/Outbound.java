package io.jmpi.core.protocol;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Transport;
import io.jmpi.datatype.Packer;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sender's half of the protocols. A message goes eagerly if it is short and the receiver has granted credit.
 * Otherwise it is announced, and moves once it is matched or has one of the receiver's {@link Loans}: straight out of its buffer
 * if possible, or else in frames.
 */
public final class Outbound {
    /** Bounds one progress step. */
    private static final int PIECES_PER_TURN = 64;

    boolean hasBacklog;
    long framesSent;

    private final Protocol protocol;
    private final KeyedQueues<Send> announced = new KeyedQueues<>();
    private final List<Peer> backlogged = new ArrayList<>();
    private long[] announcement = new long[Frames.EXPOSED_ANNOUNCEMENT_BYTES / Long.BYTES];
    private long nextMessageId;
    /** The value of that when the last sends were withdrawn. */
    private long withdrawnUpTo;

    Outbound(Protocol protocol) {
        this.protocol = protocol;
    }

    boolean hasAnnounced() {
        return !announced.isEmpty();
    }

    long announcements() {
        return nextMessageId;
    }

    List<Send> announcedSends() {
        return announced.snapshot();
    }

    /** Sends a message as one frame, with no operation, or returns false having done nothing. */
    public boolean trySendWhole(int rank, long envelope, long signature, Object base, long offset, long bytes) {
        Peer peer = protocol.peers.get(rank);
        long cost = bytes + Frames.MESSAGE_OVERHEAD;
        if (peer.backlogged || cost > peer.credit || bytes > peer.wholeLimit) {
            return false;
        }
        int kind = Frames.eagerKind(signature);
        long second = Frames.eagerSecond(signature, bytes);
        try {
            if (!peer.transport.trySend(rank, kind, envelope, second, base, offset, (int) bytes)) {
                return false;
            }
        } catch (IllegalStateException freedMemory) {
            return false; // the general path meets it too, and has a request to fail
        }
        peer.credit -= cost;
        peer.framesSent++;
        framesSent++;
        return true;
    }

    void post(Send send) {
        if (send.peer == Comm.PROC_NULL) {
            send.complete();
            return;
        }
        if (protocol.damage.count != 0 && send.endIf(protocol.damage.barring(send))) {
            return;
        }
        Peer peer = protocol.peers.get(send.peer);
        if (peer.loss != null) {
            send.endIf(peer.failureFor(send.member));
        } else if (!peer.unsent.isEmpty() || !advance(peer, send)) {
            peer.unsent.add(send);
            markBacklogged(peer);
        }
    }

    /** Sends what can be sent of the peer's next message, and tells whether the one after it may follow. */
    private boolean advance(Peer peer, Send send) {
        if (send.position == 0) {
            boolean ready = send.ready && send.bytes <= Frames.LONGEST_EAGER_BYTES;
            long cost = ready ? 0 : Frames.creditFor(send.bytes);
            if (!ready && (send.synchronous || send.unbuffered || send.bytes > peer.eagerLimit || cost > peer.credit)) {
                return announce(peer, send);
            }
            int kind = Frames.eagerKind(send.signature) | (ready ? Frames.READY : 0);
            if (!sendPiece(peer, send, kind) && send.failure == null) {
                return false;
            }
            if (send.failure != null) {
                int notice = Frames.eagerKind(MessageTypes.FAILED);
                if (Envelopes.isCollective(send.envelope)) {
                    if (!trySend(peer, notice, send.envelope, 0)) {
                        return false;
                    }
                    peer.credit -= Frames.creditFor(0);
                }
                send.complete();
                return true;
            }
            peer.credit -= cost;
            assert ready || peer.credit >= 0 : "a message went without credit";
        }
        return sendRest(peer, send, Frames.MORE);
    }

    private boolean sendPiece(Peer peer, Send send, int kind) {
        int piece = (int) Math.min(pieceBytes(peer, send), send.bytes - send.position);
        long from = send.offset + send.position;
        int flagged = send.urgent ? kind | Transport.URGENT : kind;
        long second = Frames.eagerSecond(send.signature, send.bytes); // only the first piece's is read
        try {
            if (!peer.transport.trySend(peer.rank, flagged, send.envelope, second, send.base, from, piece)) {
                return false;
            }
        } catch (IllegalStateException e) {
            send.fail(Failure.unusableBuffer(send.member, e));
            return false;
        }
        send.position += piece;
        peer.framesSent++;
        framesSent++;
        return true;
    }

    private static int pieceBytes(Peer peer, Send send) {
        return send.base instanceof Packer
                ? peer.transport.packedPieceBytes(send.bytes)
                : peer.transport.pieceBytes(send.bytes);
    }

    /** Sends up to so many further pieces, and returns their number. */
    private int sendPieces(Peer peer, Send send, int kind, int most) {
        int piece = pieceBytes(peer, send);
        int bytes = (int) Math.min((long) most * piece, send.bytes - send.position);
        int flagged = send.urgent ? kind | Transport.URGENT : kind;
        int frames =
                peer.transport.trySendPieces(peer.rank, flagged, send.base, send.offset + send.position, bytes, piece);
        if (frames < 0) {
            return 0;
        }
        send.position += Math.min(bytes, frames * piece);
        peer.framesSent += frames;
        framesSent += frames;
        return frames > 0 ? frames : sendPiece(peer, send, kind) ? 1 : 0;
    }

    /** Completes the send and returns true once its last frame is out. */
    private boolean sendRest(Peer peer, Send send, int kind) {
        for (int left = PIECES_PER_TURN; send.position < send.bytes && send.failure == null; ) {
            int sent = left == 0 ? 0 : sendPieces(peer, send, kind, left);
            if (sent == 0 && send.failure == null) {
                return false;
            }
            left -= sent;
        }
        if (send.failure != null && !trySend(peer, Frames.BROKEN | Transport.URGENT, Frames.frameType(kind), 0)) {
            return false;
        }
        send.complete();
        return true;
    }

    private boolean announce(Peer peer, Send send) {
        if (protocol.stopped) {
            return false; // the poll that saw the failure runs on
        }
        if (send.exposure == null && send.bytes > peer.eagerLimit) {
            expose(peer, send);
        }
        boolean carries = send.synchronous && tryToCarry(peer, send);
        int length = Frames.PLAIN_ANNOUNCEMENT_BYTES;
        announcement[0] = nextMessageId;
        announcement[1] = send.signature;
        if (send.exposure != null) {
            announcement[2] = send.exposure.remoteAddress();
            announcement[3] = send.exposure.key();
            length = Frames.EXPOSED_ANNOUNCEMENT_BYTES;
        }
        length += carries ? (int) send.bytes : 0;
        boolean urgent = !send.patient || send.bytes <= peer.eagerLimit; // its sender may be waiting for credit
        boolean asks = !send.synchronous && !send.unbuffered && send.bytes <= peer.eagerLimit;
        int kind = Frames.ANNOUNCE
                | (urgent ? Transport.URGENT : 0)
                | (carries ? Frames.CARRYING : 0)
                | (asks ? Frames.ASKING : 0);
        if (!peer.transport.trySend(peer.rank, kind, send.envelope, send.bytes, announcement, 0, length)) {
            return false;
        }
        peer.credit -= carries ? Frames.creditFor(send.bytes) : 0;
        announced.add(nextMessageId++, send);
        protocol.stirred = true;
        peer.framesSent++;
        framesSent++;
        return true;
    }

    /** A short synchronous message goes with its announcement, which saves one of three trips. */
    private boolean tryToCarry(Peer peer, Send send) {
        long length = Frames.PLAIN_ANNOUNCEMENT_BYTES + send.bytes;
        if (send.bytes > Frames.MOST_CARRIED_BYTES
                || length > peer.wholeLimit
                || Frames.creditFor(send.bytes) > peer.credit) {
            return false;
        } else if (length > (long) announcement.length * Long.BYTES) {
            announcement = new long[(Frames.PLAIN_ANNOUNCEMENT_BYTES + Frames.MOST_CARRIED_BYTES) / Long.BYTES];
        }
        try {
            Memory.copy(send.base, send.offset, announcement, Frames.PLAIN_ANNOUNCEMENT_BYTES, send.bytes);
            return true;
        } catch (IllegalStateException freedMemory) {
            return false; // the general path meets it too, and tells the receiver
        }
    }

    private void expose(Peer peer, Send send) {
        BulkMover mover = peer.transport.bulk(peer.rank);
        if (mover == null) {
            return;
        }
        send.lease = protocol.addresses.lease(send.base, mover.takesHeap());
        if (send.lease != null) {
            send.exposure = mover.expose(peer.rank, send.lease.address(send.offset), send.bytes, new Exposed(send));
            if (send.exposure == null) {
                send.releaseLease();
            }
        }
    }

    /** Hears from a transport that sees the end of a transfer itself. */
    private final class Exposed implements BulkMover.Completion {
        private final Send send;

        Exposed(Send send) {
            this.send = send;
        }

        @Override
        public void onTransferred(@Nullable String problem) {
            if (problem != null && protocol.canDoWithout(send.peer)) {
                protocol.failPeer(send.peer, problem);
                return;
            }
            send.fail(problem == null ? null : new Failure(ErrorClass.OTHER, send.member, problem));
            finishAnnounced(send);
        }
    }

    void revokeExposures() {
        for (Send send : announced.snapshot()) {
            revoke(send);
        }
    }

    /** The send ends with an error, so the program may change a buffer that its peer still reads. */
    private void revoke(Send send) {
        if (send.exposure != null && !send.exposure.revoke()) {
            protocol.addresses.keepUntilTheEnd(Objects.requireNonNull(send.lease));
            send.lease = null;
        }
        send.exposure = null;
        send.releaseLease();
    }

    /** For a peer that is lost. */
    void fail(Peer peer) {
        peer.credit = -1; // so that no message takes the short way
        abandon(peer);
        for (Send send : announced.snapshot()) {
            if (send.peer == peer.rank) {
                revoke(send);
                send.fail(peer.failureFor(send.member));
                finishAnnounced(send);
            }
        }
    }

    /** Handles CLEAR, DONE and CANCELLED. */
    void onAnswer(Peer peer, int frameType, long messageId, long outcome) {
        Send send = announced.first(messageId, peer.rank);
        if (send == null) {
            protocol.onViolation(peer, "an answer to no message");
        } else if (frameType == Frames.CLEAR) {
            announced.removeFirst(send);
            send.endExposure();
            peer.streams.add(send);
            markBacklogged(peer);
        } else {
            if (frameType == Frames.CANCELLED) {
                send.markWithdrawn();
            } else if (outcome == Frames.REVOKED) {
                send.fail(Failure.revoked());
            } else if (outcome != 0) {
                send.fail(new Failure(ErrorClass.OTHER, send.member, "the receiver could not fetch the data"));
            }
            finishAnnounced(send);
        }
    }

    void finishAnnounced(Send send) {
        announced.remove(send);
        send.endExposure();
        send.complete();
    }

    /** Withdraws a send that has not left, or asks the receiver to. Does nothing once its data is moving. */
    void withdraw(Send send) {
        Peer peer = protocol.peers.get(send.peer);
        if ((send.position == 0 && peer.unsent.remove(send)) || (peer.gone && isAnnounced(send))) {
            send.markWithdrawn();
            finishAnnounced(send);
        } else if (isAnnounced(send)) {
            send.cancelRequested = true;
            sendControl(peer, Frames.CANCEL | Transport.URGENT, send.key, 0);
        }
    }

    private boolean isAnnounced(Send send) {
        return send.previous != null;
    }

    /**
     * For a rank that is leaving, with no backlog. A receiver cannot tell a message that is gone from one that was never
     * sent, so these are not cancelled one by one. Returns how many there were.
     */
    int withdrawAll() {
        if (withdrawnUpTo == nextMessageId) {
            return 0;
        }
        withdrawnUpTo = nextMessageId;
        BitSet told = new BitSet();
        int withdrawn = 0;
        for (Send send : announced.snapshot()) {
            if (!send.cancelRequested) {
                send.cancelRequested = true;
                send.failIfWithdrawnByClose();
                told.set(send.peer);
                withdrawn++;
            }
        }
        for (int rank = told.nextSetBit(0); rank >= 0; rank = told.nextSetBit(rank + 1)) {
            if (!protocol.peers.get(rank).gone) {
                sendControl(protocol.peers.get(rank), Frames.WITHDRAW_ALL | Transport.URGENT, 0, 0);
            }
        }
        return withdrawn;
    }

    /** Ends an announced send that nobody will match. */
    void giveUp(Send send, Failure why) {
        if (!isAnnounced(send)) {
            return;
        }
        if (send.peer == protocol.rank) {
            send.withdrawWith(why); // its announcement waits in this rank's own queue
            return;
        }
        if (send.cancelRequested) {
            send.markWithdrawn();
        } else {
            send.fail(why);
        }
        finishAnnounced(send);
    }

    void sendControl(Peer peer, int kind, long first, long second) {
        if (peer.loss != null || protocol.hasFinished()) {
            return;
        }
        if (!peer.controls.isEmpty() || !trySend(peer, kind, first, second)) {
            peer.framesSent++;
            queue(peer, new Peer.Control(kind, first, second, Memory.NOTHING, 0, 0));
        }
    }

    void sendControl(Peer peer, Peer.Control note) {
        if (!peer.controls.isEmpty() || !trySend(peer, note)) {
            queue(peer, note);
        }
    }

    private void queue(Peer peer, Peer.Control control) {
        peer.controls.add(control);
        markBacklogged(peer);
    }

    private boolean trySend(Peer peer, int kind, long first, long second) {
        boolean sent = peer.transport.trySend(peer.rank, kind, first, second, Memory.NOTHING, 0, 0);
        peer.framesSent += sent ? 1 : 0;
        framesSent += sent ? 1 : 0;
        return sent;
    }

    private boolean trySend(Peer peer, Peer.Control frame) {
        boolean sent = peer.transport.trySend(
                peer.rank, frame.kind(), frame.first(), frame.second(), frame.base(), frame.offset(), frame.bytes());
        framesSent += sent ? 1 : 0;
        return sent;
    }

    private void markBacklogged(Peer peer) {
        if (!peer.backlogged) {
            peer.backlogged = true;
            backlogged.add(peer);
            hasBacklog = true;
            protocol.stirred = true;
        }
    }

    /** Sends what waited for room, and returns the number of frames. */
    int flush() {
        long before = framesSent;
        for (int i = backlogged.size() - 1; i >= 0; i--) {
            Peer peer = backlogged.get(i);
            if (flush(peer)) {
                peer.backlogged = false;
                backlogged.remove(i);
            }
        }
        hasBacklog = !backlogged.isEmpty();
        return (int) (framesSent - before);
    }

    private boolean flush(Peer peer) {
        for (Peer.Control next; (next = peer.controls.peek()) != null; peer.controls.remove()) {
            if (!trySend(peer, next)) {
                return false;
            }
        }
        for (Send next; (next = peer.unsent.first) != null && advance(peer, next); ) {
            peer.unsent.remove(next);
        }
        while (!peer.streams.isEmpty() && sendRest(peer, peer.streams.element(), Frames.DATA | Transport.URGENT)) {
            peer.streams.remove();
        }
        return peer.unsent.isEmpty() && peer.streams.isEmpty();
    }

    /**
     * For a peer that has left: fails what was moving. What had not begun to is as good as announced, since the program
     * may yet cancel it.
     */
    void abandon(Peer peer) {
        peer.gone = true;
        peer.controls.clear();
        List<Send> broken = new ArrayList<>(peer.streams);
        peer.streams.clear();
        for (Send send; (send = peer.unsent.first) != null; ) {
            peer.unsent.remove(send);
            if (send.position == 0) {
                announced.add(nextMessageId++, send);
            } else {
                broken.add(send);
            }
        }
        for (Send send : broken) {
            send.fail(peer.loss != null ? peer.failureFor(send.member) : Failure.peerLeft(send.member));
            send.complete();
        }
    }
}
