package io.jmpi.collectives;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** The settings that force an algorithm or tune one. */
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

    /** By the operation's ordinal. */
    private final List<Setting<String>> algorithms = new ArrayList<>();

    CollectiveSettings() {
        for (Collective collective : Collective.values()) {
            List<String> choices = new ArrayList<>();
            choices.add(AUTO);
            choices.addAll(Catalogue.names(collective));
            algorithms.add(Setting.choice(
                    PREFIX + collective.label(),
                    choices,
                    "The algorithm of every " + collective.label() + "; auto chooses by ranks, hosts and size."));
        }
    }

    List<Setting<?>> all() {
        List<Setting<?>> all = new ArrayList<>(algorithms);
        all.add(piece);
        all.add(radix);
        return all;
    }

    Tuning tuning(Settings settings) {
        return new Tuning(settings.get(piece), settings.get(radix).intValue());
    }

    /** An algorithm's name or {@link #AUTO}, by the operation's ordinal. */
    List<String> algorithms(Settings settings) {
        List<String> names = new ArrayList<>();
        for (Setting<String> algorithm : algorithms) {
            names.add(settings.get(algorithm));
        }
        return names;
    }
}
