package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.BinomialTree;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: α (lg p + p - 1) + 2nβ (p - 1) / p. The root scatters p pieces down a binomial tree, and they then travel round
 * a ring, skipping the ranks that got them from the tree.
 */
final class ScatterAllgatherBcast {
    private ScatterAllgatherBcast() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        int size = call.size();
        BinomialTree tree = BinomialTree.of(call, call.root());
        if (!tree.isRoot()) {
            schedule.await(schedule.receive(tree.parent(), pieces(call, tree.position(), tree.span())));
        }
        for (int distance = tree.farthestChild(); distance > 0; distance /= 2) {
            BinomialTree child = new BinomialTree(tree.position() + distance, size, call.root());
            schedule.send(tree.rankAt(distance), pieces(call, child.position(), child.span()));
        }

        BinomialTree next = new BinomialTree((tree.position() + 1) % size, size, call.root());
        for (int round = 0; round < size - 1; round++) {
            int outgoing = Math.floorMod(tree.position() - round, size);
            int incoming = Math.floorMod(outgoing - 1, size);
            if (!holds(next, outgoing)) {
                schedule.send(tree.rankAt(1), pieces(call, outgoing, 1));
            }
            if (!holds(tree, incoming)) {
                schedule.await(schedule.receive(tree.rankAt(-1), pieces(call, incoming, 1)));
            }
        }
        return schedule.build("scatter-allgather");
    }

    private static boolean holds(BinomialTree tree, int piece) {
        return piece >= tree.position() && piece < tree.position() + tree.span();
    }

    private static Slice pieces(Call call, int first, int count) {
        long start = start(call, first);
        return Slice.output(start, start(call, first + count) - start);
    }

    private static long start(Call call, int piece) {
        return call.count() / call.size() * piece + Math.min(piece, call.count() % call.size());
    }
}
