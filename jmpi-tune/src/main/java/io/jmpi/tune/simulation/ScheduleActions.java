package io.jmpi.tune.simulation;

import io.jmpi.core.schedule.Step;
import java.util.Iterator;
import java.util.List;

/** A collective's steps as actions. A transfer's request is its step's number. Copies and reductions take no time. */
final class ScheduleActions implements Iterator<Action> {
    private static final Action NOTHING = new Action.Compute(0);

    private final Action.Collective collective;
    private final int tag;
    private int next;

    ScheduleActions(Action.Collective collective, int tag) {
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
            case Step.Send send -> {
                long bytes = send.from().count() * collective.elementBytes();
                yield new Action.Send(
                        number, context, members.get(send.peer()), tag, bytes, send.protocol(), List.of());
            }
            case Step.Receive receive -> new Action.Receive(number, context, members.get(receive.peer()), tag);
            case Step.ReceiveReduce receive -> new Action.Receive(number, context, members.get(receive.peer()), tag);
            case Step.Await await -> new Action.Wait(await.transfer());
            case Step.AwaitAll _ -> new Action.WaitAll();
            case Step.Copy _, Step.StridedCopy _, Step.Reduce _ -> NOTHING;
            case Step.Shared _ -> throw new IllegalArgumentException("a simulated call has no board");
        };
    }
}
