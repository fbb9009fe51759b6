package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1)(α + nβ + nγ). The running result passes along the chain of ranks, in the fewest messages possible. */
final class LinearScan {
    private LinearScan() {}

    static void inclusive(Draft draft) {
        Schedule.Builder steps = draft.steps;
        int rank = draft.call.rank();
        if (rank > 0) {
            steps.await(steps.receiveReduce(rank - 1, draft.input(), draft.output(), true));
        }
        if (rank < draft.call.size() - 1) {
            steps.send(rank + 1, rank == 0 ? draft.input() : draft.output());
        }
        if (rank == 0 && !draft.call.inPlace()) {
            steps.copy(draft.input(), draft.output());
        }
    }

    static void exclusive(Draft draft) {
        Call call = draft.call;
        Schedule.Builder steps = draft.steps;
        boolean isLast = call.rank() == call.size() - 1;
        if (call.rank() == 0) {
            if (!isLast) {
                steps.send(1, draft.input());
            }
        } else if (isLast) {
            steps.receive(call.rank() - 1, draft.output());
        } else {
            Slice before = call.inPlace() ? steps.scratch(call.count()) : draft.output();
            Slice onward = steps.scratch(call.count());
            steps.await(steps.receive(call.rank() - 1, before));
            steps.reduce(before, draft.input(), onward);
            steps.send(call.rank() + 1, onward);
            steps.copy(before, draft.output());
        }
    }
}
