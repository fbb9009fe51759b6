package io.jmpi.spi;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.MpiException;
import io.jmpi.Similarity;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The one implementation of {@link Group}. A <em>peer</em> is a process's rank in the world, or a later number if it is of another job. */
public final class GroupView implements Group {
    private final int[] peers;
    private final int caller;
    private final Map<Integer, Integer> ranksByPeer;

    /** Takes over the array. {@code caller} is the peer that holds the group, or -1 for {@link Group#EMPTY}. */
    public GroupView(int[] peers, int caller) {
        this.peers = peers;
        this.caller = caller;
        ranksByPeer = HashMap.newHashMap(peers.length);
        for (int rank = 0; rank < peers.length; rank++) {
            ranksByPeer.put(peers[rank], rank);
        }
    }

    public int peerOf(int rank) {
        return peers[rank];
    }

    /** The peer's rank here, or {@link Comm#UNDEFINED}. */
    public int rankOf(int peer) {
        return ranksByPeer.getOrDefault(peer, Comm.UNDEFINED);
    }

    @Override
    public int size() {
        return peers.length;
    }

    @Override
    public int rank() {
        return rankOf(caller);
    }

    @Override
    public Group include(int... ranks) {
        distinct(ranks);
        return new GroupView(IntStream.of(ranks).map(this::peerOf).toArray(), caller);
    }

    @Override
    public Group exclude(int... ranks) {
        BitSet excluded = distinct(ranks);
        return filter(peer -> !excluded.get(rankOf(peer)));
    }

    @Override
    public Group includeRanges(Range... ranges) {
        return include(expand(ranges));
    }

    @Override
    public Group excludeRanges(Range... ranges) {
        return exclude(expand(ranges));
    }

    @Override
    public Group union(Group other) {
        GroupView that = (GroupView) other;
        IntStream both = IntStream.concat(IntStream.of(peers), IntStream.of(that.peers));
        return new GroupView(both.distinct().toArray(), caller >= 0 ? caller : that.caller);
    }

    @Override
    public Group intersection(Group other) {
        return filter(((GroupView) other)::has);
    }

    @Override
    public Group difference(Group other) {
        return filter(peer -> !((GroupView) other).has(peer));
    }

    @Override
    public int translate(int rank, Group other) {
        return rank == Comm.PROC_NULL ? rank : ((GroupView) other).rankOf(peers[checked(rank)]);
    }

    @Override
    public int[] translate(int[] ranks, Group other) {
        return IntStream.of(ranks).map(rank -> translate(rank, other)).toArray();
    }

    @Override
    public Similarity compare(Group other) {
        if (equals(other)) {
            return Similarity.IDENTICAL;
        }
        boolean sameMembers = ranksByPeer.keySet().equals(((GroupView) other).ranksByPeer.keySet());
        return sameMembers ? Similarity.SIMILAR : Similarity.UNEQUAL;
    }

    private boolean has(int peer) {
        return ranksByPeer.containsKey(peer);
    }

    private Group filter(IntPredicate keepsPeer) {
        return new GroupView(IntStream.of(peers).filter(keepsPeer).toArray(), caller);
    }

    private int checked(long rank) {
        if (rank < 0 || rank >= peers.length) {
            throw new MpiException(ErrorClass.RANK, "a group of " + peers.length + " has no rank " + rank);
        }
        return (int) rank;
    }

    private BitSet distinct(int[] ranks) {
        BitSet seen = new BitSet();
        for (int rank : ranks) {
            if (seen.get(checked(rank))) {
                throw new MpiException(ErrorClass.RANK, "rank " + rank + " of the group is named twice");
            }
            seen.set(rank);
        }
        return seen;
    }

    private int[] expand(Range[] ranges) {
        IntStream.Builder ranks = IntStream.builder();
        for (Range range : ranges) {
            long span = (long) range.last() - range.first();
            if (range.stride() == 0 || span * Integer.signum(range.stride()) < 0) {
                throw new MpiException(ErrorClass.ARG, "the stride of " + range + " does not lead to its last rank");
            }
            for (long step = 0; step <= span / range.stride(); step++) {
                ranks.add(checked(range.first() + step * range.stride()));
            }
        }
        return ranks.build().toArray();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof GroupView that && Arrays.equals(peers, that.peers);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(peers);
    }

    @Override
    public String toString() {
        return "Group of world ranks " + Arrays.toString(peers);
    }
}
