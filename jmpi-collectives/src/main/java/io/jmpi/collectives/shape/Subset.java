package io.jmpi.collectives.shape;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.util.List;

/**
 * Runs an algorithm on a team, as one phase of a larger schedule: plan {@link #call}, then {@link #append} the result.
 *
 * @param input stands for the phase's INPUT
 * @param output stands for its OUTPUT
 */
public record Subset(Team team, Slice input, Slice output) {
    /** The call as the team sees it: ranks are positions, the root is 0, and blocks are even. */
    public Call call(Call whole, Collective collective, long count, boolean inPlace) {
        return new Call(
                collective,
                team.position(),
                whole.hosts().select(team.ranks()),
                0,
                count,
                whole.elementBytes(),
                inPlace,
                whole.commutative(),
                null,
                null);
    }

    /** Adds the phase's steps, and then waits for every transfer so far. */
    public void append(Schedule.Builder schedule, Schedule phase) {
        Slice scratch = schedule.scratch(phase.scratchCount());
        List<Step> steps = phase.steps();
        int[] handles = new int[steps.size()];
        for (int i = 0; i < handles.length; i++) {
            Step step = steps.get(i);
            if (step instanceof Step.Send send) {
                handles[i] = schedule.send(team.rankAt(send.peer()), place(send.from(), scratch), send.protocol());
            } else if (step instanceof Step.Receive receive) {
                handles[i] = schedule.receive(team.rankAt(receive.peer()), place(receive.into(), scratch));
            } else if (step instanceof Step.ReceiveReduce receive) {
                handles[i] = schedule.receiveReduce(
                        team.rankAt(receive.peer()),
                        place(receive.own(), scratch),
                        place(receive.into(), scratch),
                        receive.messageIsLeft());
            } else if (step instanceof Step.Copy copy) {
                schedule.copy(place(copy.from(), scratch), place(copy.into(), scratch));
            } else if (step instanceof Step.Reduce reduce) {
                schedule.reduce(
                        place(reduce.left(), scratch), place(reduce.right(), scratch), place(reduce.into(), scratch));
            } else if (step instanceof Step.Await await) {
                schedule.await(handles[await.transfer()]);
            } else {
                schedule.awaitAll();
            }
        }
        schedule.awaitAll();
    }

    private Slice place(Slice slice, Slice scratch) {
        Slice area = slice.area() == Slice.Area.SCRATCH ? scratch : slice.area() == Slice.Area.INPUT ? input : output;
        return area.part(slice.offset(), slice.count());
    }
}
