package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Slice;

/**
 * Cost: (k - 1)(2α + 2nβ + nγ) log_k p, up and down an {@link OrderedTree} of radix k. No algorithm sends fewer than
 * its 2 (p - 1) messages. With radix p the tree is a star, and there are only two rounds.
 */
final class ReduceBcastAllreduce {
    private ReduceBcastAllreduce() {}

    static void plan(Draft draft, int radix) {
        OrderedTree tree = new OrderedTree(draft, Members.all(draft.call), 0, radix);
        Slice result = tree.reduce(draft.input());
        if (draft.call.rank() == 0) {
            draft.steps.copy(result, draft.output());
        }
        tree.broadcast();
    }
}
