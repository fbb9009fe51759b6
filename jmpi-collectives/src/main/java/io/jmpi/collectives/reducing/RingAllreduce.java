package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Slice;

/**
 * Cost: 2α (p - 1) + (2nβ + nγ)(p - 1) / p. Each of p pieces goes round the {@link Ring} twice: to be reduced, and then
 * to be copied. Ranks talk only to their neighbours.
 */
final class RingAllreduce {
    private RingAllreduce() {}

    static void plan(Draft draft) {
        new Ring(draft).reduceBlocks();
        Slice output = draft.output();
        for (int round = 0; round < draft.call.size() - 1; round++) {
            Slice incoming = Draft.within(output, draft.block(draft.ahead(-1 - round)));
            int receive = draft.steps.receive(draft.ahead(-1), incoming);
            draft.steps.send(draft.ahead(1), Draft.within(output, draft.block(draft.ahead(-round))));
            draft.steps.await(receive);
        }
    }
}
