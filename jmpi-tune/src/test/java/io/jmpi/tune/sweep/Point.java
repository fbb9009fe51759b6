package io.jmpi.tune.sweep;

import io.jmpi.collectives.StandardPlannerProvider;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Settings;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.PlannedCollective;
import java.util.Map;

/** One call on one network. The bytes are those of one block, where there are blocks. */
record Point(Costs costs, Collective collective, Layout layout, long bytes) {
    Point withCosts(Costs others) {
        return new Point(others, collective, layout, bytes);
    }

    /** What a job would choose. */
    String defaultAlgorithm() {
        Call call = PlannedCollective.callOf(collective, bytes, layout.table(costs), 0);
        return new StandardPlannerProvider()
                .planner(new Settings(Map.of(), Map.of()))
                .plan(call)
                .algorithm();
    }

    String network() {
        return costs.rdma() ? "infiniband" : "ethernet";
    }

    @Override
    public String toString() {
        return network() + " " + collective.label() + " " + layout + " " + bytes;
    }
}
