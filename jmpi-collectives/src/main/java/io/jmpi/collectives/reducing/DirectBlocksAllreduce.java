package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: 2α (p - 1) + (2nβ + nγ)(p - 1) / p, in two rounds. Each rank gets one of p pieces directly from all the others,
 * reduces it, and sends the result directly to them all.
 */
final class DirectBlocksAllreduce {
    private DirectBlocksAllreduce() {}

    static void plan(Draft draft) {
        Schedule.Builder steps = draft.steps;
        int size = draft.call.size();
        Slice own = draft.piece(draft.call.rank(), size);
        Slice result = Draft.within(draft.output(), own);

        Fold fold = new Fold(draft, own, result);
        fold.addAllPeers();
        for (int distance = 1; distance < size; distance++) {
            int peer = draft.ahead(distance);
            steps.send(peer, draft.piece(peer, size));
        }
        fold.finish();

        if (draft.call.inPlace()) {
            // The finished pieces land where those sends read.
            steps.awaitAll();
        }
        for (int distance = 1; distance < size; distance++) {
            int peer = draft.ahead(-distance);
            steps.receive(peer, Draft.within(draft.output(), draft.piece(peer, size)));
        }
        for (int distance = 1; distance < size; distance++) {
            steps.send(draft.ahead(distance), result);
        }
    }
}
