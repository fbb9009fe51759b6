package io.jmpi.collectives;

import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.util.List;

/** Offers this module's algorithms to the runtime. */
public final class StandardPlannerProvider implements PlannerProvider {
    private final CollectiveSettings declared = new CollectiveSettings();

    /** Called by reflection. */
    public StandardPlannerProvider() {}

    @Override
    public List<Setting<?>> settings() {
        return declared.all();
    }

    @Override
    public Planner planner(Settings settings) {
        return new StandardPlanner(declared.algorithms(settings), declared.tuning(settings), declared.files(settings));
    }
}
