package io.jmpi.core.recovery;

import io.jmpi.ErrorClass;
import io.jmpi.core.operation.Context;
import io.jmpi.core.progress.MemoryWait;
import io.jmpi.core.protocol.Protocol;
import io.jmpi.spi.Failure;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in one agreement, which goes on whoever dies. Under the engine's lock.
 *
 * <p>The members that are neither dead nor finished are the <em>view</em>, and form a tree. Offers go up it, the root's proposal comes
 * down and is stored, word that all have stored it goes up, and the decision comes down. Each ballot carries its sender's view. Views
 * only shrink, a ballot counts only in its own, and a rank whose view changes starts again.
 *
 * <p>Nobody decides before all of a view have stored the proposal. So the root of any later view has stored it too, and proposes it
 * again: no rank decides otherwise, not even one that then dies. Nor need a rank that has decided remember what.
 */
final class Consensus extends MemoryWait {
    private static final int RADIX = 4;
    private static final int NOBODY = -1;

    private enum Phase {
        GATHERING,
        OFFERED,
        CONFIRMING,
        CONFIRMED,
        DECIDED
    }

    final long sequence;

    private final Context context;
    private final Protocol protocol;
    private final boolean shrinks;
    private final Outcome own;

    // By member.
    private final BitSet dead = new BitSet();
    private final BitSet finished = new BitSet();
    private final BitSet children = new BitSet();

    /** The children that have not answered in this phase. */
    private final BitSet silent = new BitSet();

    /** The members that the tree was made without. */
    private BitSet absent = new BitSet();

    private int parent;
    private Phase phase = Phase.GATHERING;
    private Outcome gathered;
    private @Nullable Outcome held;

    Consensus(Context context, boolean shrinks, Outcome own) {
        super(context.engine, context, nameOf(shrinks));
        this.context = context;
        this.shrinks = shrinks;
        this.own = own;
        protocol = context.engine.protocol;
        sequence = context.agreements++;
        gathered = own;
        plantTree();
    }

    private static String nameOf(boolean shrinks) {
        return shrinks ? "shrink" : "agree";
    }

    private void plantTree() {
        children.clear();
        parent = NOBODY;
        int place = context.rank() - absent.get(0, context.rank()).cardinality();
        for (int member = absent.nextClearBit(0), at = 0;
                member < context.size();
                member = absent.nextClearBit(member + 1), at++) {
            if (place > 0 && at == (place - 1) / RADIX) {
                parent = member;
            } else if (at > 0 && (at - 1) / RADIX == place) {
                children.set(member);
            }
        }
        await(Phase.GATHERING);
        gathered = own;
    }

    private void await(Phase next) {
        phase = next;
        silent.clear();
        silent.or(children);
    }

    private BitSet neighbours() {
        BitSet all = (BitSet) children.clone();
        if (parent != NOBODY) {
            all.set(parent);
        }
        return all;
    }

    /** Goes on with what this rank now knows of deaths and of finished ranks. */
    void reconsider() {
        if (phase != Phase.DECIDED) {
            updateView();
            advance();
        }
    }

    private void updateView() {
        dead.or(membersAmong(protocol.damage.dead));
        BitSet toTell = new BitSet();
        while (true) {
            BitSet neighbours = neighbours();
            for (int member = neighbours.nextSetBit(0); member >= 0; member = neighbours.nextSetBit(member + 1)) {
                if (protocol.hasLeft(context.peerOf(member))) {
                    finished.set(member);
                }
            }
            BitSet now = union(dead, finished);
            if (now.equals(absent)) {
                break;
            }
            // The old neighbours would wait in vain. The new children may have decided, and speak only when they are
            // asked.
            toTell.or(neighbours);
            absent = now;
            plantTree();
            toTell.or(children);
        }
        toTell.andNot(absent);
        sendToAll(toTell, Ballot.VIEW, Outcome.NONE);
    }

    private BitSet membersAmong(BitSet peers) {
        BitSet members = new BitSet();
        for (int peer = peers.nextSetBit(0); peer >= 0; peer = peers.nextSetBit(peer + 1)) {
            if (context.rankOf(peer) >= 0) {
                members.set(context.rankOf(peer));
            }
        }
        return members;
    }

    private static BitSet union(BitSet one, BitSet other) {
        BitSet both = (BitSet) one.clone();
        both.or(other);
        return both;
    }

    void onBallot(int sender, Ballot ballot) {
        // A rank may be seen to have finished before its last word is read, which saves starting again.
        if (phase == Phase.DECIDED || (absent.get(sender) && ballot.step() != Ballot.DECIDED)) {
            return;
        } else if (ballot.shrinks() != shrinks) {
            String detail = "the ranks' calls differ: rank " + context.rank() + " called " + name + ", but rank "
                    + sender + " called " + nameOf(ballot.shrinks());
            context.engine.failForMistake(new Failure(ErrorClass.OTHER, -1, detail));
            return;
        } else if (ballot.step() == Ballot.DECIDED) {
            if (held != null) {
                decide(sender);
            }
            return;
        }
        BitSet theirs = ballot.dead();
        for (int member = theirs.nextSetBit(0); member >= 0; member = theirs.nextSetBit(member + 1)) {
            protocol.failDeadPeer(context.peerOf(member), "the other ranks have given it up for dead");
        }
        if (!context.engine.health.isSound()) {
            return;
        }
        finished.or(ballot.finished());
        updateView();
        if (!absent.equals(union(theirs, ballot.finished()))) {
            send(sender, Ballot.VIEW, Outcome.NONE);
        } else if (ballot.step() == Ballot.PROPOSAL) {
            hold(ballot.outcome());
        } else if (ballot.step() == Ballot.OFFER) {
            gathered = gathered.and(ballot.outcome());
            silent.clear(sender);
        } else if (ballot.step() == Ballot.HOLDING) {
            silent.clear(sender);
        }
        advance();
    }

    private void advance() {
        // Of this rank and one that it has lost, one will be found dead. Until then, both would be in the result.
        if (phase == Phase.GATHERING && silent.isEmpty() && suspect() < 0) {
            if (!finished.isEmpty() && !protocol.isStillWanted()) {
                return;
            } else if (parent == NOBODY) {
                hold(held != null ? held : gathered);
            } else {
                phase = Phase.OFFERED;
                send(parent, Ballot.OFFER, gathered);
            }
        }
        if (phase == Phase.CONFIRMING && silent.isEmpty()) {
            if (parent == NOBODY) {
                decide(context.rank());
            } else {
                phase = Phase.CONFIRMED;
                send(parent, Ballot.HOLDING, Outcome.NONE);
            }
        }
    }

    /** A member that this rank has lost, and that is still in the view; or -1. */
    private int suspect() {
        BitSet lost = membersAmong(protocol.damage.lost);
        lost.andNot(absent);
        return lost.nextSetBit(0);
    }

    private void hold(Outcome proposal) {
        held = proposal;
        await(Phase.CONFIRMING);
        sendToAll(children, Ballot.PROPOSAL, proposal);
    }

    private void decide(int informant) {
        phase = Phase.DECIDED;
        BitSet others = neighbours();
        others.clear(informant);
        sendToAll(others, Ballot.DECIDED, Outcome.NONE);
    }

    private void sendToAll(BitSet members, int step, Outcome outcome) {
        for (int member = members.nextSetBit(0); member >= 0; member = members.nextSetBit(member + 1)) {
            send(member, step, outcome);
        }
    }

    private void send(int member, int step, Outcome outcome) {
        Ballot ballot = new Ballot(
                context.idOf(member), context.id, sequence, step, shrinks, held != null, dead, finished, outcome);
        protocol.notes.sendForProgram(context.peerOf(member), Subjects.BALLOT, ballot.encode());
    }

    /** Once it is over. */
    Outcome decision() {
        return Objects.requireNonNull(held);
    }

    @Override
    protected boolean isDue() {
        return phase == Phase.DECIDED;
    }

    @Override
    protected @Nullable Failure whyBarred() {
        return null;
    }

    /** It goes on without a rank that has finished. */
    @Override
    public void giveUp(Failure why) {
        reconsider();
        endIfDue();
    }

    @Override
    public int awaitedMember() {
        boolean fromBelow = (phase == Phase.GATHERING || phase == Phase.CONFIRMING) && !silent.isEmpty();
        return fromBelow ? silent.nextSetBit(0) : parent;
    }

    @Override
    public String awaited() {
        return (awaitedPeer() < 0 ? "the other ranks to do their" : "rank " + awaitedPeer() + " to do its")
                + " part of " + name;
    }
}
