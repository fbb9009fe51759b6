package io.jmpi.core.protocol;

import io.jmpi.Comm;
import io.jmpi.spi.Failure;
import io.jmpi.spi.GroupView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A communicator as the protocol sees it: who its ranks, the <em>members</em>, are in the world, and the id that each gave
 * it. Every rank picks its own id, so threads can make communicators at once with no agreement.
 */
public class MessageSpace {
    /** This rank's. Ids are even; the odd one above is for collectives. */
    public final int id;

    final Protocol protocol;

    // For Damage.
    int messagesSoundAt;
    int callsSoundAt;
    int lossesAcknowledged;
    int parentId = -1;

    private final int rank;
    private final Damage damage;
    private final int[] peers;
    private final int[] ids;
    private int @Nullable [] membersByPeer;

    /** Both arrays are indexed by member, and are never changed. */
    public MessageSpace(Protocol protocol, int rank, int id, int[] peers, int[] ids) {
        this.protocol = protocol;
        damage = protocol.damage;
        this.rank = rank;
        this.id = id;
        this.peers = peers;
        this.ids = ids;
    }

    public final int rank() {
        return rank;
    }

    public final int size() {
        return peers.length;
    }

    /** The member's number in the world. */
    public final int peerOf(int member) {
        return peers[member];
    }

    /** As {@link #peerOf}, but wildcards and PROC_NULL stay as they are. */
    public final int peerOrSpecial(int member) {
        return member < 0 ? member : peers[member];
    }

    public final int idOf(int member) {
        return ids[member];
    }

    public final GroupView group() {
        return new GroupView(peers, protocol.rank);
    }

    /** The envelope of a message to the member. */
    public final long envelopeFor(int member, int tag, boolean collective) {
        return Envelopes.of(member < 0 ? 0 : ids[member], tag, collective);
    }

    /**
     * For a new space that only jmpi uses, on behalf of a window or a file. The program cannot revoke it, so it bars everything
     * once it has lost a member, or the parent is revoked.
     */
    public final void dependOn(MessageSpace parent) {
        parentId = parent.parentId >= 0 ? parent.parentId : parent.id;
        messagesSoundAt = 0;
        callsSoundAt = 0;
    }

    /** Whether messages may take a short cut, which asks nothing more. From any thread, which may hear bad news late. */
    public final boolean messagesSeemSound() {
        return messagesSoundAt == damage.count;
    }

    /** The same for collectives. */
    public final boolean callsSeemSound() {
        return callsSoundAt == damage.count;
    }

    /** See {@link Damage}. For whoever holds the protocol. */
    public final @Nullable Failure whyNoMessages() {
        return damage.ofMessages(this);
    }

    /** The same for collectives. */
    public final @Nullable Failure whyNoCalls() {
        return damage.ofCalls(this);
    }

    /** The inverse of {@link #peerOf}, or UNDEFINED. For whoever holds the protocol. */
    public final int rankOf(int peer) {
        if (membersByPeer == null) {
            membersByPeer = new int[protocol.peerCount()];
            Arrays.fill(membersByPeer, Comm.UNDEFINED);
            for (int member = 0; member < peers.length; member++) {
                membersByPeer[peers[member]] = member;
            }
        }
        return peer < membersByPeer.length ? membersByPeer[peer] : Comm.UNDEFINED;
    }
}
