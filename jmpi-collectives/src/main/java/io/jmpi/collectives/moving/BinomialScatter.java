package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.BinomialTree;
import io.jmpi.collectives.shape.Split;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: α lg p + (p - 1) nβ. Each rank gets its subtree's blocks as one message, and deals them to its children in turn. */
final class BinomialScatter {
    private BinomialScatter() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        BinomialTree tree = BinomialTree.of(call, call.root());
        Slice own = Slice.output(0, call.count());
        if (tree.isRoot()) {
            for (int distance = tree.farthestChild(); distance > 0; distance /= 2) {
                int child = tree.rankAt(distance);
                schedule.await(schedule.send(
                        child,
                        inputBlocks(schedule, call, child, tree.child(distance).span())));
            }
            if (!call.inPlace()) {
                schedule.copy(call.inputBlock(call.root()), own);
            }
        } else if (tree.span() == 1) {
            schedule.receive(tree.parent(), own);
        } else {
            Split blocks = new Split(schedule.scratch(tree.span() * call.count()), tree.span());
            schedule.await(schedule.receive(tree.parent(), blocks.whole()));
            for (int distance = tree.farthestChild(); distance > 0; distance /= 2) {
                schedule.await(schedule.send(
                        tree.rankAt(distance),
                        blocks.range(distance, tree.child(distance).span())));
            }
            schedule.copy(blocks.part(0), own);
        }
        return schedule.build("binomial");
    }

    /** Consecutive ranks' blocks as one slice: a copy if they wrap round from the last rank to the first. */
    private static Slice inputBlocks(Schedule.Builder schedule, Call call, int first, int ranks) {
        long start = first * call.count();
        if (first + ranks <= call.size()) {
            return Slice.input(start, ranks * call.count());
        }
        Slice joined = schedule.scratch(ranks * call.count());
        long tail = (call.size() - first) * call.count();
        long head = joined.count() - tail;
        schedule.copy(Slice.input(start, tail), joined.part(0, tail));
        schedule.copy(Slice.input(0, head), joined.part(tail, head));
        return joined;
    }
}
