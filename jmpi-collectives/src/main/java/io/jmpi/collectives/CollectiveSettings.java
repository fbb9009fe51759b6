package io.jmpi.collectives;

import io.jmpi.collectives.timetable.ScheduledCollectives;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings that force an algorithm or a schedule file, or tune an algorithm. */
final class CollectiveSettings {
    static final String AUTO = "auto";

    private static final String PREFIX = "jmpi.collective.";

    private final Setting<Long> piece = new PieceSetting(PREFIX + "piece");
    private final Setting<Long> radix = Setting.number(
            PREFIX + "radix",
            Integer.toString(Tuning.DEFAULT.radix()),
            2,
            1024,
            "The radix of k-nomial trees in collectives.");
    private final Setting<String> schedule = Setting.text(
            PREFIX + "schedule",
            "",
            "files, separated by commas",
            "Schedules from `jmpi schedule` for alltoall, allgather, scatter and bcast to follow.");

    /** By the operation's ordinal. */
    private final List<AlgorithmSetting> algorithms = new ArrayList<>();

    CollectiveSettings() {
        for (Collective collective : Collective.values()) {
            algorithms.add(new AlgorithmSetting(PREFIX + collective.label(), collective));
        }
    }

    List<Setting<?>> all() {
        List<Setting<?>> all = new ArrayList<>(algorithms);
        all.add(piece);
        all.add(radix);
        all.add(schedule);
        return all;
    }

    Tuning tuning(Settings settings) {
        return new Tuning(settings.get(piece), settings.get(radix).intValue());
    }

    /** Null if the settings name no schedule file, so that such a job loads none of the classes that read one. */
    @SuppressWarnings("EnumOrdinal")
    @Nullable
    ScheduledCollectives files(Settings settings) {
        String names = settings.given(schedule);
        if (names == null) {
            return null;
        }
        ScheduledCollectives files = new ScheduledCollectives(schedule.name(), names);
        for (Collective collective : Collective.values()) {
            AlgorithmSetting algorithm = algorithms.get(collective.ordinal());
            if (settings.get(algorithm).forces()) {
                files.checkNotForced(collective, algorithm.name());
            }
        }
        return files;
    }

    /** By the operation's ordinal. */
    List<AlgorithmChoice> algorithms(Settings settings) {
        List<AlgorithmChoice> choices = new ArrayList<>();
        for (AlgorithmSetting algorithm : algorithms) {
            choices.add(settings.get(algorithm));
        }
        return choices;
    }
}
