package io.jmpi.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs a schedule on strings, which the operator concatenates, under the strictest rules: no send is buffered, and
 * touching the memory of a transfer that has not been waited for fails the test.
 */
final class SimulatedRank {
    /** A range of cells. The input and output of a call in place are ranges of one array. */
    @SuppressWarnings({"ArrayRecordComponent", "ReferenceEquality"}) // the identity of the array is what matters
    record Range(String[] cells, int first, int count) {
        static Range of(int count) {
            return new Range(new String[count], 0, count);
        }

        List<String> values() {
            return Arrays.asList(cells).subList(first, first + count);
        }

        Range part(long offset, long length) {
            assertTrue(offset >= 0 && offset + length <= count, "a slice lies outside its area");
            return new Range(cells, first + (int) offset, (int) length);
        }

        boolean overlaps(Range other) {
            return cells == other.cells
                    && Math.max(first, other.first) < Math.min(first + count, other.first + other.count);
        }
    }

    private static final class Transfer {
        final int step;
        final boolean sends;
        final int peer;
        final Range range;
        boolean done;

        Transfer(int step, boolean sends, int peer, Range range) {
            this.step = step;
            this.sends = sends;
            this.peer = peer;
            this.range = range;
        }
    }

    private final int rank;
    private final List<Step> steps;
    private final Range input;
    private final Range output;
    private final Range scratch;
    private final List<Transfer> unawaited = new ArrayList<>();
    private int next;

    SimulatedRank(int rank, Schedule schedule, Range input, Range output) {
        this.rank = rank;
        this.input = input;
        this.output = output;
        steps = new ArrayList<>(schedule.steps());
        steps.add(new Step.AwaitAll());
        scratch = Range.of((int) schedule.scratchCount());
    }

    static void runAll(List<SimulatedRank> ranks) {
        for (boolean moved = true; moved; ) {
            moved = false;
            for (SimulatedRank rank : ranks) {
                for (; rank.next < rank.steps.size() && rank.step(ranks); rank.next++) {
                    moved = true;
                }
            }
        }
        ranks.forEach(rank -> assertEquals(rank.steps.size(), rank.next, "rank " + rank.rank + " is stuck"));
    }

    private boolean step(List<SimulatedRank> ranks) {
        switch (steps.get(next)) {
            case Step.Send(int peer, Slice from) ->
                start(new Transfer(next, true, peer, use(from, false)), ranks.get(peer));
            case Step.Receive(int peer, Slice into) ->
                start(new Transfer(next, false, peer, use(into, true)), ranks.get(peer));
            case Step.Copy(Slice from, Slice into) -> copy(use(from, false), use(into, true));
            case Step.Reduce(Slice left, Slice right, Slice into) ->
                reduce(use(left, false), use(right, false), use(into, true));
            case Step.Await(int step) -> {
                unawaited.removeIf(transfer -> transfer.step == step && transfer.done);
                return unawaited.stream().noneMatch(transfer -> transfer.step == step);
            }
            case Step.AwaitAll() -> {
                unawaited.removeIf(transfer -> transfer.done);
                return unawaited.isEmpty();
            }
        }
        return true;
    }

    private void start(Transfer mine, SimulatedRank peer) {
        assertNotEquals(rank, peer.rank, "a message to oneself");
        unawaited.add(mine);
        for (Transfer theirs : peer.unawaited) {
            if (!theirs.done && theirs.peer == rank && theirs.sends != mine.sends) {
                copy(mine.sends ? mine.range : theirs.range, mine.sends ? theirs.range : mine.range);
                mine.done = true;
                theirs.done = true;
                return;
            }
        }
    }

    private Range use(Slice slice, boolean writes) {
        assertFalse(writes && slice.area() == Slice.Area.INPUT, "the input is written");
        Range area = switch (slice.area()) {
            case INPUT -> input;
            case OUTPUT -> output;
            case SCRATCH -> scratch;
        };
        Range range = area.part(slice.offset(), slice.count());
        for (Transfer transfer : unawaited) {
            assertFalse((writes || !transfer.sends) && range.overlaps(transfer.range), "memory in flight is touched");
        }
        return range;
    }

    private static void copy(Range from, Range into) {
        assertEquals(from.count, into.count);
        System.arraycopy(from.cells, from.first, into.cells, into.first, into.count);
    }

    private static void reduce(Range left, Range right, Range into) {
        assertEquals(List.of(into.count, into.count), List.of(left.count, right.count));
        for (int i = 0; i < into.count; i++) {
            into.cells[into.first + i] = "(" + left.cells[left.first + i] + " " + right.cells[right.first + i] + ")";
        }
    }
}
