package io.jmpi.core.profile;

import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.transport.FabricProvider;
import java.util.ArrayList;
import java.util.List;

/** Every setting of the runtime, with those of the fabric and the collectives where they are installed. */
public final class KnownSettings {
    private KnownSettings() {}

    public static List<Setting<?>> all() {
        List<Setting<?>> all = new ArrayList<>(CoreSettings.declared());
        all.addAll(JoinSettings.ALL);
        FabricProvider fabric = FabricProvider.installed();
        if (fabric != null) {
            all.addAll(fabric.settings());
        }
        PlannerProvider planners = PlannerProvider.installed();
        if (planners != null) {
            all.addAll(planners.settings());
        }
        return all;
    }
}
