package io.jmpi.core.schedule;

import java.util.ArrayList;
import java.util.List;

/**
 * What one rank does in one collective call, as data. A send may not finish until its receive has started, and the
 * slice of an unfinished transfer must be left alone, except that sends may share one.
 *
 * @param steps may be worked out as they are read, so that a long schedule keeps no memory for them
 * @param scratchCount the elements in the SCRATCH area
 * @param repeatsReductions whether other ranks compute the same results as this one, and must get the same bits
 */
public record Schedule(String algorithm, List<Step> steps, long scratchCount, boolean repeatsReductions) {
    /** Collects steps in order. */
    public static final class Builder {
        private final List<Step> steps = new ArrayList<>();
        private long scratchCount;
        private boolean repeatsReductions;

        public void markRepeatedReductions() {
            repeatsReductions = true;
        }

        /** Reserves temporary memory for the whole schedule. */
        public Slice scratch(long count) {
            scratchCount += count;
            return new Slice(Slice.Area.SCRATCH, scratchCount - count, count);
        }

        /** Returns a handle for {@link #await}. */
        public int send(int peer, Slice from) {
            return send(peer, from, Step.SendProtocol.STANDARD);
        }

        public int send(int peer, Slice from, Step.SendProtocol protocol) {
            return add(new Step.Send(peer, from, protocol));
        }

        public int receiveReduce(int peer, Slice own, Slice into, boolean messageIsLeft) {
            return add(new Step.ReceiveReduce(peer, own, into, messageIsLeft));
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

        public void copy(Slice from, Slice into, int times, long fromStride, long intoStride) {
            if (from.count() > 0 && times > 0) {
                add(new Step.StridedCopy(from, into, times, fromStride, intoStride));
            }
        }

        public void reduce(Slice left, Slice right, Slice into) {
            if (into.count() > 0) {
                add(new Step.Reduce(left, right, into));
            }
        }

        public void share(Rounds rounds) {
            add(new Step.Shared(rounds));
        }

        public void await(int transfer) {
            add(new Step.Await(transfer));
        }

        public void awaitAll() {
            add(new Step.AwaitAll());
        }

        public Schedule build(String algorithm) {
            return new Schedule(algorithm, List.copyOf(steps), scratchCount, repeatsReductions);
        }

        private int add(Step step) {
            steps.add(step);
            return steps.size() - 1;
        }
    }
}
