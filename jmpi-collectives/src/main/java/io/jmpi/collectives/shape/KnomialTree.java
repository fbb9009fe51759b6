package io.jmpi.collectives.shape;

/**
 * One rank's place in a k-nomial tree over a team. A position's parent is the position with its lowest non-zero digit in
 * base k cleared, so every subtree covers consecutive positions. A radix of 2 gives the binomial tree.
 */
public record KnomialTree(Team team, int radix) {
    public boolean isRoot() {
        return team.isRoot();
    }

    /** The parent's rank. The root has none. */
    public int parent() {
        return team.ahead((int) -(team.position() % (reach() * radix)));
    }

    /** The children's ranks, nearest first. */
    public int[] children() {
        int span = (int) Math.min(reach(), team.size() - team.position());
        int count = 0;
        for (long stride = 1; stride < span; stride *= radix) {
            count += (int) Math.min(radix - 1, (span - 1) / stride);
        }
        int[] children = new int[count];
        int found = 0;
        for (long stride = 1; stride < span; stride *= radix) {
            for (int digit = 1; digit < radix && digit * stride < span; digit++) {
                children[found++] = team.ahead((int) (digit * stride));
            }
        }
        return children;
    }

    /** The positions that this subtree would cover in a full tree. */
    private long reach() {
        long reach = 1;
        while (reach < team.size() && team.position() % (reach * radix) == 0) {
            reach *= radix;
        }
        return reach;
    }
}
