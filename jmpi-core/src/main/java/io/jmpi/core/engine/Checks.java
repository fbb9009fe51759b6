package io.jmpi.core.engine;

import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import org.jspecify.annotations.Nullable;

/** What {@code jmpi.check=on} keeps track of for one rank. */
public final class Checks {
    private Checks() {}

    /** Null if checks are off. */
    static @Nullable Checks of(Engine engine, Settings settings) {
        return settings.get(CoreSettings.CHECK).equals("on") ? new Checks() : null;
    }

    /** Under the lock, before the rank leaves. */
    void atClose() {}
}
