package io.jmpi.collectives.reducing;

import io.jmpi.collectives.shape.BinomialTree;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + nβ + nγ) lg p. Each rank combines its subtree's results, nearest first. That is rank order only in a tree
 * that starts at rank 0, so a non-commutative operator uses that tree, and one more message reaches the root.
 */
final class BinomialReduce {
    private BinomialReduce() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        BinomialTree tree = BinomialTree.of(call, call.commutative() ? call.root() : 0);
        boolean isRoot = call.rank() == call.root();
        Slice output = Slice.output(0, call.count());
        Slice partial = Slice.input(0, call.count());
        if (tree.span() > 1) {
            Slice incoming = schedule.scratch(call.count());
            Slice combined = isRoot ? output : schedule.scratch(call.count());
            for (int distance = 1; distance < tree.span(); distance *= 2) {
                schedule.await(schedule.receive(tree.rankAt(distance), incoming));
                schedule.reduce(partial, incoming, combined);
                partial = combined;
            }
        }

        if (!tree.isRoot()) {
            schedule.await(schedule.send(tree.parent(), partial));
            if (isRoot) {
                schedule.receive(tree.root(), output);
            }
        } else if (isRoot) {
            schedule.copy(partial, output);
        } else {
            schedule.send(call.root(), partial);
        }
        return schedule.build("binomial");
    }
}
