package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + nβ + nγ) lg p. In each round, neighbours in a {@link Hypercube} swap and combine all that they have. Both
 * put the lower rank's operand on the left, so they compute the same bits. For an operator that
 * may not, they swap halves instead, as in {@link RabenseifnerAllreduce}.
 */
final class RecursiveDoublingAllreduce {
    private RecursiveDoublingAllreduce() {}

    static void plan(Draft draft) {
        plan(draft, Members.all(draft.call), draft.input());
    }

    static void plan(Draft draft, Members members, Slice own) {
        if (!draft.call.repeatable()) {
            RabenseifnerAllreduce.plan(draft, members, own);
            return;
        }
        draft.steps.markRepeatedReductions();
        Hypercube cube = new Hypercube(draft, members);
        if (cube.sitsOut()) {
            cube.delegate(own);
        } else {
            Slice output = draft.output();
            Slice partial = cube.enter(own, output);
            for (int bit = 1; bit < cube.corners(); bit *= 2) {
                draft.sendAndCombine(cube.partner(bit), cube.partner(bit), partial, output);
                partial = output;
            }
            draft.steps.copy(partial, output);
        }
        cube.shareResult();
    }
}
