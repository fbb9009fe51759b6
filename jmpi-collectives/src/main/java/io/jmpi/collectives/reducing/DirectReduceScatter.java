package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;

/** Cost: (p - 1)(α + nβ + nγ), in one round. Every rank sends all blocks to their owners at once. */
final class DirectReduceScatter {
    private DirectReduceScatter() {}

    static void plan(Draft draft) {
        Call call = draft.call;
        Fold fold = new Fold(draft, call.inputBlock(call.rank()), draft.output());
        fold.addAllPeers();
        for (int distance = 1; distance < call.size(); distance++) {
            int owner = draft.ahead(distance);
            draft.steps.send(owner, call.inputBlock(owner));
        }
        fold.finish();
    }
}
