package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.BinomialTree;
import io.jmpi.collectives.shape.Split;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: α lg p + (p - 1) nβ. Each rank collects its subtree's blocks, and sends them to its parent as one message. */
final class BinomialGather {
    private BinomialGather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        BinomialTree tree = BinomialTree.of(call, call.root());
        if (tree.isRoot()) {
            collectAtRoot(schedule, call, tree);
        } else {
            schedule.send(tree.parent(), collect(schedule, tree, call.count()));
        }
        return schedule.build("binomial");
    }

    private static Slice collect(Schedule.Builder schedule, BinomialTree tree, long count) {
        if (tree.span() == 1) {
            return Slice.input(0, count);
        }
        Split blocks = new Split(schedule.scratch(tree.span() * count), tree.span());
        for (int distance = 1; distance < tree.span(); distance *= 2) {
            schedule.receive(
                    tree.rankAt(distance),
                    blocks.range(distance, tree.child(distance).span()));
        }
        schedule.copy(Slice.input(0, count), blocks.part(0));
        schedule.awaitAll();
        return blocks.whole();
    }

    /** One subtree at most wraps round from the last rank to the first, and needs temporary memory. */
    private static void collectAtRoot(Schedule.Builder schedule, Call call, BinomialTree tree) {
        long total = call.size() * call.count();
        Slice wrapped = Slice.EMPTY;
        long tail = 0;
        for (int distance = 1; distance < tree.span(); distance *= 2) {
            int child = tree.rankAt(distance);
            Slice into = Slice.output(child * call.count(), tree.child(distance).span() * call.count());
            if (into.offset() + into.count() > total) {
                tail = total - into.offset();
                wrapped = schedule.scratch(into.count());
                into = wrapped;
            }
            schedule.receive(child, into);
        }
        if (!call.inPlace()) {
            schedule.copy(Slice.input(0, call.count()), call.outputBlock(call.root()));
        }
        schedule.awaitAll();
        long head = wrapped.count() - tail;
        schedule.copy(wrapped.part(0, tail), Slice.output(total - tail, tail));
        schedule.copy(wrapped.part(tail, head), Slice.output(0, head));
    }
}
