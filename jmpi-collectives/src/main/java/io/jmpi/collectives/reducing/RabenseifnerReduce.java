package io.jmpi.collectives.reducing;

import java.util.List;

/** Cost: 2α lg p + (2nβ + nγ)(p - 1) / p. After {@link Halving}, the pieces retrace its rounds towards the root. */
final class RabenseifnerReduce {
    private RabenseifnerReduce() {}

    static void plan(Draft draft) {
        Hypercube cube = new Hypercube(draft, Members.all(draft.call));
        if (cube.sitsOut()) {
            cube.delegate(draft.input());
            return;
        }
        List<Halving.Round> rounds = Halving.evenly(draft, cube, draft.input(), draft.workspace());
        int awayFromRoot = cube.corner() ^ cube.cornerOf(draft.call.root());
        for (Halving.Round round : rounds.reversed()) {
            if ((awayFromRoot & round.bit()) != 0) {
                draft.steps.awaitAll();
                draft.steps.send(round.partner(), round.kept());
                return;
            }
            draft.steps.receive(round.partner(), round.given());
        }
    }
}
