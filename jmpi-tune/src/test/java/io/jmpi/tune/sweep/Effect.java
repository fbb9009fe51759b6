package io.jmpi.tune.sweep;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Step;

/**
 * What a step costs.
 *
 * @param peer of a send or receive, or else -1
 * @param moved the bytes of its message
 * @param worked the bytes that it copies or combines
 */
record Effect(int peer, long moved, long worked) {
    static Effect of(Step step, Call call) {
        long unit = call.elementBytes();
        return switch (step) {
            case Step.Send send -> new Effect(send.peer(), unit * send.from().count(), 0);
            case Step.Receive receive ->
                new Effect(receive.peer(), unit * receive.into().count(), 0);
            case Step.ReceiveReduce receive ->
                new Effect(
                        receive.peer(),
                        unit * receive.into().count(),
                        unit * receive.into().count());
            case Step.Copy copy -> new Effect(-1, 0, unit * copy.into().count());
            case Step.StridedCopy copy ->
                new Effect(-1, 0, unit * copy.times() * copy.into().count());
            case Step.Reduce reduce -> new Effect(-1, 0, unit * reduce.into().count());
            case Step.Await _, Step.AwaitAll _, Step.Shared _ -> new Effect(-1, 0, 0);
        };
    }
}
