package io.jmpi.core.schedule;

import org.jspecify.annotations.Nullable;

/**
 * Builds one rank's schedule for a collective between two groups. Broadcasts and reductions cross over once, at each
 * group's rank 0 or at the root, and use a binomial tree inside a group. Blocks go straight to their owners.
 */
public final class InterSchedule {
    private final Schedule.Builder steps = new Schedule.Builder();
    private final Sides sides;
    private final int rank;

    public InterSchedule(Sides sides) {
        this.sides = sides;
        rank = sides.rank();
    }

    public Schedule build() {
        return steps.build("inter");
    }

    public InterSchedule send(int remoteRank, Slice from) {
        steps.send(sides.remote(remoteRank), from);
        return this;
    }

    public InterSchedule receive(int remoteRank, Slice into) {
        steps.receive(sides.remote(remoteRank), into);
        return this;
    }

    /** Sends INPUT's block i to remote rank i. Ranks start at different peers, so that none is swamped. */
    public InterSchedule sendBlocks(Extents blocks) {
        for (int i = 0; i < sides.remoteSize(); i++) {
            int peer = (rank + i) % sides.remoteSize();
            send(peer, Slice.input(blocks.offset(peer), blocks.count(peer)));
        }
        return this;
    }

    public InterSchedule receiveBlocks(Extents blocks) {
        for (int peer = 0; peer < sides.remoteSize(); peer++) {
            receive(peer, Slice.output(blocks.offset(peer), blocks.count(peer)));
        }
        return this;
    }

    /** Rank 0 receives OUTPUT from a remote rank, and passes it down the tree. */
    public InterSchedule spreadFrom(int remoteRank, long count) {
        Slice data = Slice.output(0, count);
        int span = rank == 0 ? Integer.highestOneBit(sides.localSize()) << 1 : Integer.lowestOneBit(rank);
        steps.await(steps.receive(rank == 0 ? sides.remote(remoteRank) : sides.local(rank - span), data));
        for (int distance = span >> 1; distance > 0; distance >>= 1) {
            if (rank + distance < sides.localSize()) {
                steps.send(sides.local(rank + distance), data);
            }
        }
        return this;
    }

    /** Combines the group's INPUTs up the tree, in rank order, and rank 0 sends the result to a remote rank. */
    public InterSchedule combineFor(int remoteRank, long count) {
        Slice soFar = Slice.input(0, count);
        @Nullable Slice sum = null;
        for (int distance = 1; (rank & distance) == 0 && rank + distance < sides.localSize(); distance <<= 1) {
            int child = sides.local(rank + distance);
            sum = sum == null ? steps.scratch(count) : sum;
            // A barrier has no operator.
            steps.await(count == 0 ? steps.receive(child, sum) : steps.receiveReduce(child, soFar, sum, false));
            soFar = sum;
        }
        steps.send(rank == 0 ? sides.remote(remoteRank) : sides.local(rank - Integer.lowestOneBit(rank)), soFar);
        return this;
    }

    /** Rank 0 receives the blocks, one for each local rank, from remote rank 0, and hands each to its owner's OUTPUT. */
    public InterSchedule dealFromRemote(Extents blocks) {
        Slice own = Slice.output(0, blocks.count(rank));
        if (rank != 0) {
            steps.receive(sides.local(0), own);
            return this;
        }
        Slice all = steps.scratch(blocks.total());
        steps.await(steps.receive(sides.remote(0), all));
        for (int member = 1; member < sides.localSize(); member++) {
            steps.send(sides.local(member), all.part(blocks.offset(member), blocks.count(member)));
        }
        steps.copy(all.part(0, own.count()), own);
        return this;
    }
}
