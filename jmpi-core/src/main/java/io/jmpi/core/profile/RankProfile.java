package io.jmpi.core.profile;

import io.jmpi.core.settings.Settings;
import java.util.List;

/** The profile that {@code jmpi.profile} names. Under jmpiexec none is named. */
public interface RankProfile {
    /** Also sets the system properties that have no value yet. */
    Settings applyBelow(Settings given);

    /** About what was settled before this process started. */
    List<String> warnings();

    List<String> warningsAboutHosts(int hosts);
}
