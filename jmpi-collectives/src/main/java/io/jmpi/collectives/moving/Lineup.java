package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * An allgather's blocks, packed in some order of their ranks so that several can travel as one message. They are in
 * OUTPUT if they happen to lie that way there, and otherwise in temporary memory. Ranks may differ in that.
 */
final class Lineup {
    private final Schedule.Builder schedule;
    private final Call call;
    private final int[] owners;
    private final long[] starts;
    private final Slice whole;

    Lineup(Schedule.Builder schedule, Call call, int[] owners) {
        this.schedule = schedule;
        this.call = call;
        this.owners = owners;
        starts = new long[owners.length + 1];
        long origin = call.outputBlock(owners[0]).offset();
        boolean packed = true;
        for (int place = 0; place < owners.length; place++) {
            Slice block = call.outputBlock(owners[place]);
            packed &= block.count() == 0 || block.offset() == origin + starts[place];
            starts[place + 1] = starts[place] + block.count();
        }
        whole = packed ? Slice.output(origin, starts[owners.length]) : schedule.scratch(starts[owners.length]);
    }

    /** All ranks in ascending order, starting at one of them and wrapping round. */
    static Lineup startingAt(Schedule.Builder schedule, Call call, int first) {
        int[] owners = new int[call.size()];
        for (int place = 0; place < owners.length; place++) {
            owners[place] = (first + place) % owners.length;
        }
        return new Lineup(schedule, call, owners);
    }

    Slice whole() {
        return whole;
    }

    Slice range(int first, int blocks) {
        return whole.part(starts[first], starts[first + blocks] - starts[first]);
    }

    /** Puts this rank's block at its place. */
    void enter(int place) {
        if (!call.inPlace() || whole.area() == Slice.Area.SCRATCH) {
            schedule.copy(Slice.input(0, call.count()), range(place, 1));
        }
    }

    /** Brings all blocks to OUTPUT, with one copy for each run of neighbours there. */
    void unpack() {
        int first = 0;
        while (first < owners.length) {
            long offset = call.outputBlock(owners[first]).offset();
            int end = first + 1;
            while (end < owners.length
                    && call.outputBlock(owners[end]).offset() == offset + starts[end] - starts[first]) {
                end++;
            }
            Slice run = range(first, end - first);
            schedule.copy(run, Slice.output(offset, run.count()));
            first = end;
        }
    }
}
