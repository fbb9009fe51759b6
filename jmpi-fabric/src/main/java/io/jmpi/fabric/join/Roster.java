package io.jmpi.fabric.join;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The leader's list of who has each rank, and of how far it has come.
 *
 * @param <C> a connection
 */
final class Roster<C> {
    private static final int MOST_RANKS_NAMED = 16;

    private final Claim leader;
    private final Map<Integer, Seat<C>> seats = new HashMap<>();

    /** The ranks that anyone has claimed, rightly or not. */
    private final BitSet seen = new BitSet();

    private static final class Seat<C> {
        final Claim claim;

        @Nullable
        C caller;

        int round;
        byte[] value = {};
        boolean left;

        Seat(Claim claim) {
            this.claim = claim;
        }
    }

    Roster(Claim leader) {
        this.leader = leader;
        seen.set(0);
    }

    /** Takes a follower's value, or returns why it does not belong to the job. */
    @Nullable
    String admit(Claim claim, C caller, int round, byte[] value) {
        boolean exists = claim.rank() >= 0 && claim.rank() < leader.size();
        if (exists) {
            seen.set(claim.rank());
        }
        Seat<C> seat = seats.get(claim.rank());
        Claim holder = claim.rank() == 0 ? leader : seat == null ? claim : seat.claim;
        if (!claim.release().equals(leader.release())) {
            return claim.who() + " runs jmpi " + claim.release() + ", but " + leader.who() + " runs "
                    + leader.release();
        } else if (claim.size() != leader.size() || !exists) {
            return claim.who() + " has a size of " + claim.size() + " (JMPI_SIZE), but " + leader.who() + " has "
                    + leader.size();
        } else if (!holder.equals(claim)) {
            return "rank " + claim.rank() + " is claimed twice, on " + holder.host() + " and on " + claim.host();
        }
        seat = seat != null ? seat : new Seat<>(claim);
        seat.caller = caller;
        seat.round = round;
        seat.value = value;
        seats.put(claim.rank(), seat);
        return null;
    }

    /** While ranks are still {@code arriving}, its place is free again, as for a container that is restarted. */
    void onDisconnected(int rank, boolean arriving, boolean forGood) {
        Seat<C> seat = Objects.requireNonNull(arriving ? seats.remove(rank) : seats.get(rank));
        seat.caller = null;
        seat.left = forGood;
    }

    @Nullable
    C callerOf(int rank) {
        Seat<C> seat = seats.get(rank);
        return seat == null ? null : seat.caller;
    }

    List<C> callers() {
        List<C> callers = new ArrayList<>();
        for (Seat<C> seat : seats.values()) {
            if (seat.caller != null) {
                callers.add(seat.caller);
            }
        }
        return callers;
    }

    boolean hasSeenAll() {
        return seen.cardinality() == leader.size();
    }

    boolean hasLeft(int rank) {
        Seat<C> seat = seats.get(rank);
        return seat != null && seat.left;
    }

    boolean haveAllLeft() {
        return seats.values().stream().allMatch(seat -> seat.left);
    }

    boolean isComplete(int round) {
        return seats.size() == leader.size() - 1 && seats.values().stream().allMatch(seat -> seat.round == round);
    }

    /** Once a round is complete. */
    List<byte[]> values(byte[] leaders) {
        List<byte[]> values = new ArrayList<>();
        values.add(leaders);
        for (int rank = 1; rank < leader.size(); rank++) {
            values.add(Objects.requireNonNull(seats.get(rank)).value);
        }
        return values;
    }

    /** Such as {@code ranks 1, 3 of 4 have}. */
    String nameMissing(int round) {
        StringJoiner ranks = new StringJoiner(", ");
        int missing = 0;
        for (int rank = 1; rank < leader.size(); rank++) {
            Seat<C> seat = seats.get(rank);
            if ((seat == null || seat.round != round) && ++missing <= MOST_RANKS_NAMED) {
                ranks.add(Integer.toString(rank));
            }
        }
        String more = missing > MOST_RANKS_NAMED ? " and " + (missing - MOST_RANKS_NAMED) + " more" : "";
        return (missing == 1 ? "rank " : "ranks ") + ranks + more + " of " + leader.size()
                + (missing == 1 ? " has" : " have");
    }
}
