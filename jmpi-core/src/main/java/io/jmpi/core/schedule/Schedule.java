package io.jmpi.core.schedule;

import java.util.ArrayList;
import java.util.List;

/**
 * What one rank does in one collective call, as data. A send may not finish until its receive has started, and the
 * slice of an unfinished transfer must be left alone, except that sends may share one.
 *
 * @param scratchCount the elements in the SCRATCH area
 */
public record Schedule(String algorithm, List<Step> steps, long scratchCount) {
    /** Collects steps in order. */
    public static final class Builder {
        private final List<Step> steps = new ArrayList<>();
        private long scratchCount;

        /** Reserves temporary memory for the whole schedule. */
        public Slice scratch(long count) {
            scratchCount += count;
            return new Slice(Slice.Area.SCRATCH, scratchCount - count, count);
        }

        /** Returns a handle for {@link #await}. */
        public int send(int peer, Slice from) {
            return add(new Step.Send(peer, from));
        }

        /** Returns a handle for {@link #await}. */
        public int receive(int peer, Slice into) {
            return add(new Step.Receive(peer, into));
        }

        public void copy(Slice from, Slice into) {
            if (from.count() > 0 && !from.equals(into)) {
                add(new Step.Copy(from, into));
            }
        }

        public void reduce(Slice left, Slice right, Slice into) {
            if (into.count() > 0) {
                add(new Step.Reduce(left, right, into));
            }
        }

        public void await(int transfer) {
            add(new Step.Await(transfer));
        }

        public void awaitAll() {
            add(new Step.AwaitAll());
        }

        public Schedule build(String algorithm) {
            return new Schedule(algorithm, List.copyOf(steps), scratchCount);
        }

        private int add(Step step) {
            steps.add(step);
            return steps.size() - 1;
        }
    }
}
