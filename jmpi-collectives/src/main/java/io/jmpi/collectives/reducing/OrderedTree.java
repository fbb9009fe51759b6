package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Slice;
import java.util.ArrayList;
import java.util.List;

/**
 * One rank's place in a k-nomial tree whose every subtree holds consecutive members, whatever the root, so that a
 * reduction keeps rank order. Level by level, k aligned groups merge into one, led by the root or else by its first
 * member.
 */
final class OrderedTree {
    private static final int NONE = -1;

    private final Draft draft;

    /** Ranks, in the order that they combine: level by level, and outwards from this one. */
    private final List<Integer> children = new ArrayList<>();

    private int parent = NONE;

    OrderedTree(Draft draft, Members members, int rootRank, int radix) {
        this.draft = draft;
        int self = members.member(draft.call.rank());
        int root = members.member(rootRank);
        for (long width = 1; width < members.size(); width *= radix) {
            long merged = width * radix;
            long start = self - self % merged;
            int leader = leader(start, merged, root);
            if (leader != self) {
                parent = members.rank(leader);
                break;
            }
            long own = self - self % width;
            for (long group = own - width; group >= start; group -= width) {
                children.add(members.rank(leader(group, width, root)));
            }
            for (long group = own + width; group < Math.min(start + merged, members.size()); group += width) {
                children.add(members.rank(leader(group, width, root)));
            }
        }
    }

    private static int leader(long start, long width, int root) {
        return start <= root && root < start + width ? root : (int) start;
    }

    /** Combines this subtree's data, passes it to the parent, if any, and returns where it is. */
    Slice reduce(Slice own) {
        Slice partial = own;
        if (!children.isEmpty()) {
            partial = own.area() == Slice.Area.INPUT ? draft.workspace() : own;
            Fold fold = new Fold(draft, own, partial);
            for (int child : children) {
                fold.add(child);
            }
            fold.finish();
        }
        if (parent != NONE) {
            draft.steps.await(draft.steps.send(parent, partial));
        }
        return partial;
    }

    /** Spreads the root's OUTPUT, to the largest subtrees first. */
    void broadcast() {
        if (parent != NONE) {
            draft.steps.await(draft.steps.receive(parent, draft.output()));
        }
        for (int child : children.reversed()) {
            draft.steps.send(child, draft.output());
        }
    }
}
