package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (p - 1)(α + nβ + nγ). In round k each rank sends the rank k ahead its block, and takes in its own from the rank
 * k behind. Operands come in descending order, first from the lower ranks and then from the higher, which an operator
 * that does not commute must combine apart.
 */
final class PairwiseReduceScatter {
    private PairwiseReduceScatter() {}

    static void plan(Draft draft) {
        Call call = draft.call;
        Schedule.Builder steps = draft.steps;
        Slice output = draft.output();
        Slice partial = call.inputBlock(call.rank());
        boolean keepsHighApart = !call.commutative() && call.rank() < call.size() - 1;
        Slice high = keepsHighApart ? steps.scratch(output.count()) : Slice.EMPTY;
        for (int round = 1; round < call.size(); round++) {
            int source = draft.ahead(-round);
            if (!keepsHighApart || source < call.rank()) {
                steps.receiveReduce(source, partial, output, true);
                partial = output;
            } else if (source == call.size() - 1) {
                steps.receive(source, high);
            } else {
                steps.receiveReduce(source, high, high, true);
            }
            steps.send(draft.ahead(round), call.inputBlock(draft.ahead(round)));
            steps.awaitAll();
        }
        if (keepsHighApart) {
            steps.reduce(partial, high, output);
        } else {
            steps.copy(partial, output);
        }
    }
}
