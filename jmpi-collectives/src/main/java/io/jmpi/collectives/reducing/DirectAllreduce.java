package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (p - 1)(α + nβ + nγ), in one round. Every rank sends all its data to every other, and all combine the p
 * operands from left to right, so they compute the same bits. An operator that may not is left to rank 0, in a star.
 */
final class DirectAllreduce {
    private DirectAllreduce() {}

    static void plan(Draft draft) {
        Call call = draft.call;
        if (!call.repeatable()) {
            ReduceBcastAllreduce.plan(draft, call.size());
            return;
        }
        Schedule.Builder steps = draft.steps;
        steps.markRepeatedReductions();
        Slice input = draft.input();
        Slice output = draft.output();

        // Ranks 0 and 1 hold one of the first two operands, and can combine the other as it arrives.
        boolean fusesFirstPair = call.rank() < 2 && call.size() > 1 && !call.inPlace();
        Slice[] operands = new Slice[call.size()];
        for (int peer = 0; peer < call.size(); peer++) {
            if (peer == call.rank()) {
                operands[peer] = input;
            } else if (peer < 2 && fusesFirstPair) {
                steps.receiveReduce(peer, input, output, peer == 0);
            } else {
                operands[peer] = peer == 0 && !call.inPlace() ? output : steps.scratch(call.count());
                steps.receive(peer, operands[peer]);
            }
        }
        for (int distance = 1; distance < call.size(); distance++) {
            steps.send(draft.ahead(distance), input);
        }
        steps.awaitAll();

        Slice partial = fusesFirstPair ? output : operands[0];
        for (int peer = fusesFirstPair ? 2 : 1; peer < call.size(); peer++) {
            // In place, OUTPUT holds this rank's operand until its turn.
            Slice into = peer < call.rank() ? partial : output;
            steps.reduce(partial, operands[peer], into);
            partial = into;
        }
        steps.copy(partial, output);
    }
}
