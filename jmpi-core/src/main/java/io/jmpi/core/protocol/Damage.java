package io.jmpi.core.protocol;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The losses that a rank survives, the revocations that it has heard of, and the operations that these <em>bar</em>. A revoked
 * space bars all. One that has lost a member bars its collectives for good, since ranks may be at different places in them, and
 * its wildcards until the program has acknowledged the loss. For whoever holds the protocol.
 */
public final class Damage {
    /** Grows with each piece of bad news. A space that was found sound at this count need not be looked at again. */
    public int count;

    /** The peers that this rank has given up. */
    public final BitSet lost = new BitSet();

    /** Those of them that all survivors will give up too. The others may yet outlive this rank. */
    public final BitSet dead = new BitSet();

    /** Keeps the spaces that a loss has barred from being collected, until their other members have been told. */
    public final List<MessageSpace> justBarred = new ArrayList<>(0);

    private final Protocol protocol;
    private final List<Peer> losses = new ArrayList<>(0);

    // By this rank's ids. Ids are never reused, so these only grow.
    private final BitSet revoked = new BitSet(0);
    private final BitSet broken = new BitSet(0);

    /** The ids, even and odd, whose messages nobody can receive any more. */
    private final BitSet unwanted = new BitSet(0);

    Damage(Protocol protocol) {
        this.protocol = protocol;
    }

    void onLoss(Peer peer) {
        lost.set(peer.rank);
        losses.add(peer);
        spread();
    }

    /** Returns whether that is news. The space need not have been made yet. */
    public boolean revoke(int id) {
        return mark(revoked, id, id);
    }

    /** The same for a space in which another rank has lost a member. */
    public boolean breakCalls(int id) {
        return mark(broken, id, id + 1);
    }

    private boolean mark(BitSet spaces, int id, int firstUnwanted) {
        if (spaces.get(id)) {
            return false;
        }
        spaces.set(id);
        unwanted.set(firstUnwanted, id + 2);
        spread();
        return true;
    }

    /** Ends what has not met its partner. Data that is moving between living ranks still arrives. */
    private void spread() {
        count++;
        protocol.stirred = true;
        List<Operation> pending = new ArrayList<>();
        protocol.inventory.addPending(pending);
        for (Operation part : pending) {
            Failure why = part.isOver() ? null : barring(part);
            if (why == null && !part.isOver() && part.awaitedMember() == Comm.ANY_SOURCE) {
                why = ofWildcards(part.space);
            }
            if (why != null && part instanceof Send send) {
                send.withdrawWith(why);
            } else if (why != null) {
                part.giveUp(why);
            }
        }
        protocol.inbound.dropUnwanted();
    }

    /** Why an end of a message, or a probe, may not go on even if its partner is there; or null. */
    @Nullable
    Failure barring(Operation part) {
        return part instanceof Transfer transfer && Envelopes.isOfCall(transfer.envelope)
                ? ofCalls(part.space)
                : ofMessages(part.space);
    }

    /** Why a receive or a probe whose message is not there may not wait for it; or null. */
    @Nullable
    Failure barringWait(Operation part) {
        if (part.awaitedMember() == Comm.ANY_SOURCE) {
            return ofWildcards(part.space);
        }
        Peer peer = protocol.peers.find(part.awaitedPeer());
        return peer == null || peer.loss == null ? null : peer.failureFor(part.awaitedMember());
    }

    @Nullable
    Failure ofMessages(MessageSpace space) {
        if (space.messagesSoundAt == count) {
            return null;
        }
        Failure why = isRevoked(space) ? Failure.revoked() : space.parentId >= 0 ? ofMembers(space) : null;
        if (why == null) {
            space.messagesSoundAt = count;
        } else {
            abandon(space, space.id);
        }
        return why;
    }

    @Nullable
    Failure ofCalls(MessageSpace space) {
        if (space.callsSoundAt == count) {
            return null;
        }
        Failure why = isRevoked(space) ? Failure.revoked() : ofMembers(space);
        if (why == null) {
            space.callsSoundAt = count;
        } else {
            abandon(space, space.id + 1);
        }
        return why;
    }

    public boolean isRevoked(MessageSpace space) {
        return revoked.get(space.id & ~Envelopes.ASIDE) || (space.parentId >= 0 && revoked.get(space.parentId));
    }

    private @Nullable Failure ofMembers(MessageSpace space) {
        Failure own = firstLoss(space, 0);
        return own == null && broken.get(space.id)
                ? new Failure(ErrorClass.PROC_FAILED, -1, "another rank has lost a rank of the communicator")
                : own;
    }

    private @Nullable Failure ofWildcards(MessageSpace space) {
        Failure why = firstLoss(space, space.lossesAcknowledged);
        if (why == null) {
            acknowledge(space); // so that losses elsewhere are looked at once
            return null;
        }
        return why.withDetail(why.detail() + ". To wait for any other rank, call acknowledgeFailures");
    }

    private @Nullable Failure firstLoss(MessageSpace space, int from) {
        for (int i = from; i < losses.size(); i++) {
            int member = space.rankOf(losses.get(i).rank);
            if (member >= 0) {
                return losses.get(i).failureFor(member);
            }
        }
        return null;
    }

    public void acknowledge(MessageSpace space) {
        space.lossesAcknowledged = losses.size();
    }

    /** Groups with other members share the ids that are aside, so those stay. */
    private void abandon(MessageSpace space, int firstUnwanted) {
        if (space.id < Envelopes.ASIDE && !unwanted.get(firstUnwanted)) {
            unwanted.set(firstUnwanted, space.id + 2);
            if (!lost.isEmpty()) {
                justBarred.add(space);
            }
            protocol.inbound.dropUnwanted();
        }
    }

    /** Whether it is no mistake of the program's if the message is never received. */
    public boolean excuses(Arrival message) {
        return lost.get(message.peer) || isUnwanted(message.envelope);
    }

    /** A partition's envelope has an id of its sender's, and so cannot be told. */
    boolean isUnwanted(long envelope) {
        int id = (int) (envelope >>> 32) & (Envelopes.ASIDE - 1);
        return envelope >>> 62 == 0
                ? unwanted.get(id)
                : (envelope >= 0 || !Envelopes.isCollective(envelope)) && revoked.get(id & ~1);
    }
}
