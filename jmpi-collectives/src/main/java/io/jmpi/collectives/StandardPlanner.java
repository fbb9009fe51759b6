package io.jmpi.collectives;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import java.util.List;

/** Plans with the algorithm that the settings force, or else with the one that {@link Selection} names. */
final class StandardPlanner implements Planner {
    private final List<String> algorithms;
    private final Tuning tuning;

    /** The algorithms are names or auto, by the operation's ordinal. */
    StandardPlanner(List<String> algorithms, Tuning tuning) {
        this.algorithms = List.copyOf(algorithms);
        this.tuning = tuning;
    }

    @Override
    @SuppressWarnings("EnumOrdinal")
    public Schedule plan(Call call) {
        String name = algorithms.get(call.collective().ordinal());
        return Catalogue.plan(name.equals(CollectiveSettings.AUTO) ? Selection.choose(call) : name, call, tuning);
    }
}
