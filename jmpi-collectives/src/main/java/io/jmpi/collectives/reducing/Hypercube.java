package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Slice;

/**
 * Fits any number of members to a power of two. The first members pair up, and one of each pair acts for both: the
 * root, or else the lower. That costs one more message of n bytes each way. Corners keep the order of their ranks.
 */
final class Hypercube {
    private final Draft draft;
    private final Members members;
    private final int corners;
    private final int pairs;
    private final int self;

    Hypercube(Draft draft, Members members) {
        this.draft = draft;
        this.members = members;
        corners = Integer.highestOneBit(members.size());
        pairs = members.size() - corners;
        self = members.member(draft.call.rank());
    }

    int corners() {
        return corners;
    }

    /** This rank's corner, or that of the rank that acts for it. */
    int corner() {
        return cornerOf(draft.call.rank());
    }

    int cornerOf(int rank) {
        int member = members.member(rank);
        return member < 2 * pairs ? member / 2 : member - pairs;
    }

    /** The corner stands for the members from this one up to the next corner's first. */
    int firstMember(int corner) {
        return corner < pairs ? 2 * corner : corner + pairs;
    }

    int rankAt(int corner) {
        int first = firstMember(corner);
        boolean secondIsRoot = corner < pairs && members.rank(first + 1) == draft.call.root();
        return members.rank(secondIsRoot ? first + 1 : first);
    }

    /** The rank at the corner that differs from this one in the bit. */
    int partner(int bit) {
        return rankAt(corner() ^ bit);
    }

    boolean sitsOut() {
        return rankAt(corner()) != draft.call.rank();
    }

    /** What a rank that sits out does first. */
    void delegate(Slice own) {
        draft.steps.await(draft.steps.send(mate(), own));
    }

    /** Takes in the data of the rank that sits out, if any, and returns where this corner's data is. */
    Slice enter(Slice own, Slice workspace) {
        if (!isPaired()) {
            return own;
        }
        draft.steps.await(draft.steps.receiveReduce(mate(), own, workspace, mate() < draft.call.rank()));
        return workspace;
    }

    /** Hands OUTPUT to the rank that sat out, if any. Both call it. */
    void shareResult() {
        if (sitsOut()) {
            draft.steps.await(draft.steps.receive(mate(), draft.output()));
        } else if (isPaired()) {
            draft.steps.send(mate(), draft.output());
        }
    }

    private boolean isPaired() {
        return self < 2 * pairs;
    }

    private int mate() {
        return members.rank(self ^ 1);
    }
}
