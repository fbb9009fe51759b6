package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Slice;
import java.util.List;

/**
 * Cost: 2α lg p + (2nβ + nγ)(p - 1) / p. After {@link Halving}, neighbours retrace its rounds and swap their finished
 * pieces. One rank computes each element, so all get the same bits.
 */
final class RabenseifnerAllreduce {
    private RabenseifnerAllreduce() {}

    static void plan(Draft draft) {
        plan(draft, Members.all(draft.call), draft.input());
    }

    static void plan(Draft draft, Members members, Slice own) {
        Hypercube cube = new Hypercube(draft, members);
        if (cube.sitsOut()) {
            cube.delegate(own);
        } else {
            List<Halving.Round> rounds = Halving.evenly(draft, cube, own, draft.output());
            for (Halving.Round round : rounds.reversed()) {
                int receive = draft.steps.receive(round.partner(), round.given());
                draft.steps.send(round.partner(), round.kept());
                draft.steps.await(receive);
            }
        }
        cube.shareResult();
    }
}
