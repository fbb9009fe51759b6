package io.jmpi.tests.simulation;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** What the parts of one simulation share: the only source of chance, and the record of what happened. */
final class Run {
    final Mutation mutation;

    /** Whether the ranks go on after a death. */
    final boolean survives;

    final Turns turns;
    final Arena arena = Arena.ofAuto();
    final List<Event> trace = new ArrayList<>();

    /** The kinds of thing that happened, so that a test can tell that the seeds reach them all. */
    final Set<String> reached = new HashSet<>();

    /** Until the next event the networks hold nothing back, so that silence means that nothing more can happen. */
    boolean calm;

    /** Set once a rank leaves. Its last notes must find room though their receiver has left. */
    boolean closing;

    /** Set once a rank has died, a link or a transfer has failed, or a communicator is revoked. Only then may an operation end with an error. */
    boolean damaged;

    boolean killed;
    int lastTag;
    Faults faults = Faults.NONE;
    Wiretap wiretap = Wiretap.NONE;

    private final SplittableRandom random;

    record Event(int rank, String what, int peer, long detail) {
        @Override
        public String toString() {
            return "rank " + rank + ": " + what + ", peer " + peer + ", " + Long.toHexString(detail);
        }
    }

    Run(long seed, Mutation mutation, boolean survives) {
        random = new SplittableRandom(seed);
        this.mutation = mutation;
        this.survives = survives;
        turns = new Turns(this);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean chance(int percent) {
        return below(100) < percent;
    }

    int oneOf(int... choices) {
        return choices[below(choices.length)];
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    void record(int rank, String what, int peer, long detail) {
        trace.add(new Event(rank, what, peer, detail));
        reached.add(what);
        calm = false;
    }

    /** The number of events so far. */
    int now() {
        return trace.size();
    }

    /** Data that differs for every source and place, so that a misplaced word is noticed. */
    static long[] data(long source, int count) {
        SplittableRandom words = new SplittableRandom(source);
        long[] data = new long[count];
        for (int i = 0; i < count; i++) {
            data[i] = words.nextLong();
        }
        return data;
    }

    static void require(boolean condition, Supplier<String> otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise.get());
        }
    }
}
