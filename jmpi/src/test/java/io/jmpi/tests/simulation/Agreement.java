package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call of {@code agree} or {@code shrink} by all ranks: what each has passed, and what each may get. */
final class Agreement {
    /** Each rank clears the bit of its own number, so a result shows who is in it. The bits above are random. */
    static final int MOST_RANKS = 24;

    final boolean shrinks;

    /** By member, its rank in the world. */
    final List<Integer> members;

    final Rounds rounds = new Rounds();

    /** By rank, for those that have entered. */
    private final Map<Integer, Integer> passed = new HashMap<>();

    /** What the first rank to return got, even if it has died since. */
    private @Nullable String decision;

    Agreement(boolean shrinks, List<Integer> members) {
        this.shrinks = shrinks;
        this.members = members;
    }

    String name() {
        return shrinks ? "shrink" : "agree";
    }

    /** Returns the bits that the rank passes. */
    int enter(Run run, int rank) {
        int bits = ~(1 << rank) & ~(run.chance(30) ? 1 << (MOST_RANKS + run.below(Integer.SIZE - MOST_RANKS)) : 0);
        passed.put(rank, bits);
        return bits;
    }

    void checkBits(int rank, int result) {
        List<Integer> counted =
                members.stream().filter(each -> (result & 1 << each) == 0).toList();
        check(rank, counted, Integer.toHexString(result));
        int due = counted.stream().mapToInt(passed::get).reduce(-1, (one, other) -> one & other);
        require(result == due, () -> "rank " + rank + " got bits that are not those of " + counted + ": " + decision);
    }

    void checkShrunken(int rank, List<Integer> ranks) {
        check(rank, ranks, ranks.toString());
        require(
                ranks.equals(members.stream().filter(ranks::contains).toList()),
                () -> "shrink has made " + ranks + " of " + members);
    }

    /** Every survivor returns, so one that finds itself in the common result has checked that all are in it. */
    private void check(int rank, List<Integer> counted, String result) {
        decision = decision == null ? result : decision;
        require(
                result.equals(decision),
                () -> "the ranks have decided differently: " + name() + " gave " + decision + ", but " + result
                        + " to rank " + rank);
        require(counted.contains(rank), () -> name() + " has left out rank " + rank + ", which survives: " + result);
        require(
                passed.keySet().containsAll(counted),
                () -> name() + " has counted a rank that never called it: " + result);
    }
}
