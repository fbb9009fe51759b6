package io.jmpi.collectives.shared;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.Team;
import io.jmpi.collectives.shared.Tiers.Domain;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Place;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.util.ArrayList;
import java.util.List;

/**
 * Reductions and broadcasts among the ranks of a host, one round for each of its {@link Tiers}. In each tier, a domain's ranks take
 * {@link Shares} of a piece. Short data has one share, so the rounds are those of a tree; long data is combined by all ranks at
 * once, in pieces that stay in their caches. An object plans one operation.
 */
public final class TieredRounds {
    private static final long SHORTEST_SHARE_BYTES = 1 << 10;

    /** Up to so many bytes in all posts, repeating a reduction costs less than the round that would spread its result. */
    private static final long REPEATED_BYTES = 8 << 10;

    private static final long CROWDED_REPEATED_BYTES = 32 << 10;

    /** A root combines so many ranks' data itself in the time that it would take to share that out and collect it. */
    private static final int RANKS_FOR_A_ROOT_ALONE = 3;

    private final Schedule.Builder schedule;
    private final Call call;
    private final Tuning tuning;
    private final int rank;
    private final int leader;
    private final int top;

    /** This rank's, by tier. */
    private final Domain[] domains;

    public TieredRounds(Schedule.Builder schedule, Call call, Tuning tuning) {
        this.schedule = schedule;
        this.call = call;
        this.tuning = tuning;
        rank = call.rank();
        leader = Team.leaderOf(call, call.hosts().hostOf(rank));
        Tiers tiers = new Tiers(call, tuning);
        top = tiers.height();
        domains = tiers.domainsOf(rank);
    }

    /** From the host's leader. */
    public void broadcast(Slice data) {
        Piece piece = new Piece(data.count(), true);
        if (rank == leader && domains[top].ranks.length > 1) {
            piece.moves.open();
            piece.moves.copy(Place.of(data), Place.draft(0), data.count());
        }
        piece.moves.advance();
        // The largest domain without the leader reads its post, so the ranks near it have fewer rounds to go.
        int tier = 0;
        while (!domains[tier].has(leader)) {
            tier++;
        }
        if (tier > 0) {
            piece.descend(piece.whole(leader), tier, data);
        }
        for (int round = Math.max(1, tier); round < top; round++) {
            piece.moves.advance();
        }
        piece.finish();
    }

    /** To the host's leader, which alone needs an {@code output}. With no data, the leader learns that all have come. */
    public void reduce(Slice input, Slice output) {
        boolean alone = domains[top].ranks.length <= RANKS_FOR_A_ROOT_ALONE;
        Piece piece = new Piece(input.count(), alone);
        Shares result = alone ? piece.whole(leader) : piece.sharesOf(domains[top]);
        boolean direct = result.owners() == 1;
        boolean owns = direct ? rank == leader : result.isOwner(rank);
        piece.ascend(input, result, owns, false, direct, output);
        if (!direct && rank == leader) {
            piece.fetch(result, 0, piece.stride, Place.of(output));
        }
        piece.finish();
    }

    /** With no data, a barrier. */
    void allreduce(Slice input, Slice output) {
        Piece piece = new Piece(input.count(), false);
        int parts = domains[top].parts.size();
        long mostRepeated = call.hosts().crowded() ? CROWDED_REPEATED_BYTES : REPEATED_BYTES;
        boolean repeated =
                call.repeatable() && (parts <= 2 || piece.stride * call.elementBytes() * parts <= mostRepeated);
        if (repeated) {
            schedule.markRepeatedReductions();
        }
        // If repeated, each part of the top domain works out the result for itself.
        int tier = repeated ? top - 1 : top;
        Shares result = piece.sharesOf(domains[tier]);
        piece.ascend(input, result, result.isOwner(rank), tier == 0, tier == 0, output);
        if (tier > 0) {
            piece.descend(result, tier, output);
        }
        piece.finish();
    }

    /** The moves for one piece of so many elements in all. */
    private final class Piece {
        final RoundsBuilder moves;
        final long stride;
        private final long count;

        Piece(long count, boolean streams) {
            this.count = count;
            moves = new RoundsBuilder(call, tuning, count, 1, 0, streams);
            stride = moves.stride;
        }

        Shares whole(int owner) {
            return new Shares(new int[] {owner}, owner, stride, Math.max(1, stride));
        }

        Shares sharesOf(Domain domain) {
            long shortest = SHORTEST_SHARE_BYTES;
            if (tuning.pieceBytes() > 0) {
                shortest = Math.clamp(tuning.pieceBytes() / 4, 1, shortest);
            }
            int owners = Math.clamp(stride * call.elementBytes() / shortest, 1, domain.ranks.length);
            return new Shares(domain.ranks, leader, stride, Math.max(1, moves.aligned(Math.ceilDiv(stride, owners))));
        }

        /**
         * Combines tier after tier, until the top's result is posted in these shares, or else is {@code direct}ly in the output of
         * each rank that {@code owns} all of it. If {@code allRead}, that is every rank.
         */
        void ascend(Slice input, Shares result, boolean owns, boolean allRead, boolean direct, Slice output) {
            Place own = Place.of(input);
            for (int tier = 1; tier <= top; tier++) {
                Shares shares = tier == top ? result : sharesOf(domains[tier]);
                boolean owner = tier == top ? owns : shares.isOwner(rank);
                boolean toOutput = tier == top && direct;
                long start = owner ? shares.startOf(rank) : 0;
                long end = owner ? shares.endAt(start) : 0;
                if (tier == 1) {
                    // In place, the result would overwrite this rank's operand before its turn.
                    boolean kept = toOutput && owner && call.inPlace() && domains[1].ranks.length > 2;
                    boolean all = kept || (allRead && domains[1].ranks.length > 1);
                    if (all || !owner || shares.owners() > 1) {
                        post(own, all ? 0 : start, all ? 0 : end);
                    }
                    moves.advance();
                    own = kept ? Place.post(rank, 0) : own;
                }
                if (owner && !toOutput) {
                    moves.open();
                }
                if (owner) {
                    combine(tier, own, start, end, toOutput ? Place.of(output) : Place.draft(0));
                }
                if (!toOutput) {
                    moves.advance();
                }
            }
        }

        /** Posts the input, but for this rank's own share. */
        private void post(Place input, long start, long end) {
            moves.open();
            moves.copy(input, Place.draft(0), start, count);
            moves.copy(input.plus(end), Place.draft(end), stride - end, count - end);
        }

        /** Combines a range over the parts of this rank's domain. It is cut wherever one of them has another owner. */
        private void combine(int tier, Place own, long start, long end, Place into) {
            List<Shares> parts = new ArrayList<>();
            for (Domain part : domains[tier].parts) {
                parts.add(sharesOf(part));
            }
            long from = start;
            do {
                long to = end;
                List<Place> operands = new ArrayList<>();
                for (Shares part : parts) {
                    Place post = part.postAt(from);
                    operands.add(tier == 1 && post.peer() == rank ? own.plus(from) : post);
                    to = Math.min(to, part.endAt(from));
                }
                moves.fold(operands, into.plus(from - start), to - from, count - from);
                from = to;
            } while (from < end);
        }

        /** Passes what is posted for this rank's domain in a tier down to each rank's output. */
        void descend(Shares posted, int fromTier, Slice output) {
            Shares above = posted;
            for (int tier = fromTier - 1; tier > 0; tier--) {
                Shares shares = sharesOf(domains[tier]);
                if (shares.isOwner(rank)) {
                    moves.open();
                    fetch(above, shares.startOf(rank), shares.endAt(shares.startOf(rank)), Place.draft(0));
                }
                moves.advance();
                above = shares;
            }
            fetch(above, 0, stride, Place.of(output));
        }

        void fetch(Shares posted, long start, long end, Place into) {
            long from = start;
            do {
                long to = Math.min(end, posted.endAt(from));
                moves.copy(posted.postAt(from), into.plus(from - start), to - from, count - from);
                from = to;
            } while (from < end);
        }

        void finish() {
            schedule.share(moves.build(stride, count, false));
        }
    }
}
