package io.jmpi.core.comm;

import io.jmpi.core.engine.Context;
import io.jmpi.core.engine.Execution;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/** A communicator's recent schedules, so that a repeated call plans and allocates nothing. */
final class PlanCache {
    private static final int SETS = 32;

    private final Context context;
    private final Hosts hosts;
    private final Planner planner;

    /** Two entries in each set, the newer first. */
    private final @Nullable Plan[] plans = new Plan[2 * SETS];

    /** {@code blocking} can be shared, because a communicator runs one blocking collective at a time. */
    record Plan(Call call, Schedule schedule, Execution blocking, boolean onBoard, int signature) {}

    PlanCache(Membership membership, Planner planner) {
        context = membership.context();
        hosts = membership.hosts();
        this.planner = planner;
    }

    Plan get(Collective collective, int root, long count, int elementBytes, boolean inPlace, boolean commutative) {
        long hash = ((count * 31 + root) * 31 + collective.hashCode()) * 0x9E37_79B9_7F4A_7C15L;
        int set = 2 * ((int) (hash >>> 40) & (SETS - 1));
        for (int i = set; i < set + 2; i++) {
            Plan plan = plans[i];
            if (plan != null) {
                Call call = plan.call();
                if (call.collective() == collective
                        && call.count() == count
                        && call.root() == root
                        && call.elementBytes() == elementBytes
                        && call.inPlace() == inPlace
                        && call.commutative() == commutative) {
                    return plan;
                }
            }
        }
        Call call = new Call(
                collective, context.rank(), hosts, root, count, elementBytes, inPlace, commutative, null, null);
        Schedule schedule = planner.plan(call);
        boolean onBoard = schedule.prefersBoard() && BoardCollectives.serves(call);
        Plan plan = new Plan(
                call, schedule, new Execution(context, call, schedule), onBoard, BoardCollectives.signature(call));
        plans[set + 1] = plans[set];
        plans[set] = plan;
        return plan;
    }
}
