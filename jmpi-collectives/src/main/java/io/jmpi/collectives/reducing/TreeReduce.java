package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Slice;

/**
 * Cost: (k - 1)(α + nβ + nγ) log_k p, in an {@link OrderedTree} of radix k. Radix 2 is the binomial tree; with radix p,
 * every rank sends directly to the root.
 */
final class TreeReduce {
    private TreeReduce() {}

    static void plan(Draft draft, int radix) {
        plan(draft, Members.all(draft.call), draft.input(), radix);
    }

    static void plan(Draft draft, Members members, Slice own, int radix) {
        Slice result = new OrderedTree(draft, members, draft.call.root(), radix).reduce(own);
        if (draft.call.rank() == draft.call.root()) {
            draft.steps.copy(result, draft.output());
        }
    }
}
