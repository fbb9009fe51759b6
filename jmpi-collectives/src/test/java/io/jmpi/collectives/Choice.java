package io.jmpi.collectives;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A value of a setting {@code jmpi.collective.<operation>}, so that a new algorithm is checked once it is offered. */
record Choice(Collective collective, String algorithm, boolean automatic) {
    private static final StandardPlannerProvider PROVIDER = new StandardPlannerProvider();

    static Stream<Choice> all() {
        return Stream.of(Collective.values()).flatMap(collective -> {
            Setting<?> setting = PROVIDER.settings().stream()
                    .filter(candidate -> candidate.name().equals(settingName(collective)))
                    .findAny()
                    .orElseThrow(() -> new AssertionError("there is no setting " + settingName(collective)));
            return Stream.of(setting.expected().split(", ", -1))
                    .map(name -> new Choice(collective, name, name.equals(setting.defaultText())));
        });
    }

    Planner planner() {
        return planner(Map.of());
    }

    /** With every size of pieces set to so many bytes. */
    Planner planner(int pieceBytes) {
        Map<String, String> pieces = new HashMap<>();
        List<Setting<?>> settings = PROVIDER.settings();
        for (Setting<?> setting : settings) {
            if (setting.name().contains("piece")) {
                pieces.put(setting.name(), Integer.toString(pieceBytes));
            }
        }
        Region.require(!pieces.isEmpty(), "there is no setting for the size of pieces");
        return planner(pieces);
    }

    private Planner planner(Map<String, String> others) {
        Map<String, String> properties = new HashMap<>(others);
        properties.put(settingName(collective), algorithm);
        return PROVIDER.planner(new Settings(properties, Map.of()));
    }

    private static String settingName(Collective collective) {
        return "jmpi.collective." + collective.label();
    }

    @Override
    public String toString() {
        return collective.label() + "=" + algorithm;
    }
}
