package io.jmpi.tune.simulation;

import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.util.Iterator;
import java.util.List;

/** A collective's steps as actions. A transfer's request is its step's number. */
final class ScheduleActions implements Iterator<Action> {
    private final Action.Collective collective;
    private final int tag;
    private final Costs costs;
    private int next;

    ScheduleActions(Action.Collective collective, int tag, Costs costs) {
        this.costs = costs;
        this.collective = collective;
        this.tag = tag;
    }

    @Override
    public boolean hasNext() {
        return next < collective.schedule().steps().size();
    }

    @Override
    public Action next() {
        int number = next++;
        int context = collective.context();
        List<Integer> members = collective.members();
        return switch (collective.schedule().steps().get(number)) {
            case Step.Send send ->
                new Action.Send(
                        number,
                        context,
                        members.get(send.peer()),
                        tag,
                        bytesOf(send.from()),
                        send.protocol(),
                        List.of());
            case Step.Receive receive -> new Action.Receive(number, context, members.get(receive.peer()), tag);
            case Step.ReceiveReduce receive ->
                new Action.Receive(number, context, members.get(receive.peer()), tag, bytesOf(receive.into()));
            case Step.Await await -> new Action.Wait(await.transfer());
            case Step.AwaitAll _ -> new Action.WaitAll();
            case Step.Copy copy -> new Action.Compute(costs.toCopy(bytesOf(copy.into())));
            case Step.StridedCopy copy -> new Action.Compute(costs.toCopy(copy.times() * bytesOf(copy.into())));
            case Step.Reduce reduce -> new Action.Compute(costs.toCopy(bytesOf(reduce.into())));
            case Step.Shared _ -> throw new IllegalArgumentException("a simulated call has no board");
        };
    }

    private long bytesOf(Slice slice) {
        return slice.count() * collective.elementBytes();
    }
}
