package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Fits an allreduce on any number of ranks to a power of two. The first ranks pair up, and the even one of each pair
 * acts for both, at the price of two more messages of n bytes. Corners keep the order of their ranks.
 */
final class Hypercube {
    private final Call call;
    private final int corners;
    private final int pairs;

    Hypercube(Call call) {
        this.call = call;
        corners = Integer.highestOneBit(call.size());
        pairs = call.size() - corners;
    }

    int corners() {
        return corners;
    }

    boolean isPaired() {
        return call.rank() < 2 * pairs;
    }

    boolean sitsOut() {
        return isPaired() && call.rank() % 2 == 1;
    }

    /** The rank at the corner that differs from this one in the bit. */
    int partner(int bit) {
        int corner = (isPaired() ? call.rank() / 2 : call.rank() - pairs) ^ bit;
        return corner < pairs ? 2 * corner : corner + pairs;
    }

    /** All that a rank does if it sits out. */
    void delegate(Schedule.Builder schedule) {
        schedule.await(schedule.send(call.rank() - 1, Slice.input(0, call.count())));
        schedule.receive(call.rank() - 1, Slice.output(0, call.count()));
    }

    /** Takes in the data of the rank that sits out, if any, and returns where this corner's data is. */
    Slice enter(Schedule.Builder schedule, Slice incoming) {
        Slice input = Slice.input(0, call.count());
        if (!isPaired()) {
            return input;
        }
        Slice output = Slice.output(0, call.count());
        schedule.await(schedule.receive(call.rank() + 1, incoming));
        schedule.reduce(input, incoming, output);
        return output;
    }

    /** Puts the lower rank's operand on the left, so that order is kept and both partners compute the same bits. */
    void combine(Schedule.Builder schedule, int partner, Slice mine, Slice theirs, Slice into) {
        if (call.rank() < partner) {
            schedule.reduce(mine, theirs, into);
        } else {
            schedule.reduce(theirs, mine, into);
        }
    }

    /** Hands the result to the rank that sat out, if any. A lone rank's result is its input. */
    void leave(Schedule.Builder schedule) {
        Slice output = Slice.output(0, call.count());
        if (isPaired()) {
            schedule.send(call.rank() + 1, output);
        } else if (call.size() == 1 && !call.inPlace()) {
            schedule.copy(Slice.input(0, call.count()), output);
        }
    }
}
