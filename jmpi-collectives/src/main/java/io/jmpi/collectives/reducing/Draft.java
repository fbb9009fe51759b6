package io.jmpi.collectives.reducing;

import io.jmpi.collectives.shape.Split;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import org.jspecify.annotations.Nullable;

/** A schedule in the making, and what the reducing algorithms need to know about its memory. */
final class Draft {
    final Call call;
    final Schedule.Builder steps = new Schedule.Builder();
    private @Nullable Slice spare;

    Draft(Call call) {
        this.call = call;
    }

    /** All of INPUT. */
    Slice input() {
        if (call.collective() != Collective.REDUCE_SCATTER) {
            return Slice.input(0, call.count());
        }
        Slice last = call.inputBlock(call.size() - 1);
        return Slice.input(0, last.offset() + last.count());
    }

    /** All of OUTPUT. */
    Slice output() {
        boolean isBlock = call.collective() == Collective.REDUCE_SCATTER;
        return Slice.output(0, isBlock ? call.inputBlock(call.rank()).count() : call.count());
    }

    /** Room for partial results, as long as INPUT: OUTPUT if this rank has one that long, else new scratch memory. */
    Slice workspace() {
        boolean hasOutput = call.collective() == Collective.REDUCE
                ? call.rank() == call.root()
                : call.collective() != Collective.REDUCE_SCATTER;
        return hasOutput ? output() : steps.scratch(input().count());
    }

    /** One of this many nearly equal pieces of INPUT. */
    Slice piece(int index, int pieces) {
        return new Split(input(), pieces).part(index);
    }

    /** The part of INPUT whose result this owner finishes, in a reduce-scatter or in an allreduce that begins with one. */
    Slice block(int owner) {
        return call.collective() == Collective.ALLREDUCE ? piece(owner, call.size()) : call.inputBlock(owner);
    }

    /** The part of a buffer as long as INPUT that corresponds to this range of INPUT. */
    static Slice within(Slice buffer, Slice range) {
        return buffer.part(range.offset(), range.count());
    }

    /** The rank that lies this far ahead, round the ring. */
    int ahead(int distance) {
        return Math.floorMod(call.rank() + distance, call.size());
    }

    /** Whether two whole buffers, each of count elements, are the same memory. */
    boolean isSame(Slice one, Slice other) {
        boolean areCallers = one.area() != Slice.Area.SCRATCH && other.area() != Slice.Area.SCRATCH;
        return one.equals(other) || (areCallers && call.inPlace());
    }

    /** Sends a whole buffer and combines it with a message, the lower rank's operand on the left. Waits for both. */
    void sendAndCombine(int target, int source, Slice own, Slice into) {
        boolean messageIsLeft = source < call.rank();
        if (!isSame(own, into)) {
            steps.receiveReduce(source, own, into, messageIsLeft);
            steps.send(target, own);
            steps.awaitAll();
            return;
        }
        // The send is still reading the memory that the result goes to.
        if (spare == null) {
            spare = steps.scratch(call.count());
        }
        steps.receive(source, spare);
        steps.send(target, own);
        steps.awaitAll();
        combine(spare, own, into, messageIsLeft);
    }

    void combine(Slice message, Slice own, Slice into, boolean messageIsLeft) {
        steps.reduce(messageIsLeft ? message : own, messageIsLeft ? own : message, into);
    }
}
