package io.jmpi.core.schedule;

import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.spi.Providers;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The service through which the core finds the collective algorithms. */
public interface PlannerProvider {
    List<Setting<?>> settings();

    Planner planner(Settings settings);

    static @Nullable PlannerProvider installed() {
        return Providers.find(
                PlannerProvider.class,
                "io.jmpi.collectives.StandardPlannerProvider",
                ServiceLoader.load(PlannerProvider.class, PlannerProvider.class.getClassLoader()));
    }
}
