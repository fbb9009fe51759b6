package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.BinomialTree;
import io.jmpi.collectives.shape.Split;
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
        Split pieces = new Split(Slice.output(0, call.count()), size);
        BinomialTree tree = BinomialTree.of(call, call.root());
        if (!tree.isRoot()) {
            schedule.await(schedule.receive(tree.parent(), pieces.range(tree.position(), tree.span())));
        }
        for (int distance = tree.farthestChild(); distance > 0; distance /= 2) {
            BinomialTree child = tree.child(distance);
            // In turn: side by side the children would share the link, and delay the deepest subtree.
            schedule.await(schedule.send(tree.rankAt(distance), pieces.range(child.position(), child.span())));
        }

        BinomialTree next = new BinomialTree((tree.position() + 1) % size, size, call.root());
        for (int round = 0; round < size - 1; round++) {
            int outgoing = Math.floorMod(tree.position() - round, size);
            int incoming = Math.floorMod(outgoing - 1, size);
            int receive = holds(tree, incoming) ? -1 : schedule.receive(tree.rankAt(-1), pieces.part(incoming));
            if (!holds(next, outgoing)) {
                schedule.send(tree.rankAt(1), pieces.part(outgoing));
            }
            if (receive >= 0) {
                schedule.await(receive);
            }
        }
        return schedule.build("scatter-allgather");
    }

    private static boolean holds(BinomialTree tree, int piece) {
        return piece >= tree.position() && piece < tree.position() + tree.span();
    }
}
