package io.jmpi.tests.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.MpiException;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every released setting is still accepted, as a property and as a variable, with each of its words and its bounds. */
class SettingsTest {
    private final List<Setting<?>> known = KnownSettings.all();

    @Test
    void keepsNamesAndValues() throws IOException {
        Set<String> lines = new TreeSet<>(Released.lines("settings.txt"));
        assertEquals(List.of(), lines.stream().filter(line -> !accepts(line)).toList(), "no longer accepted");
        if (Released.RENEWING) {
            known.stream().flatMap(this::examples).forEach(lines::add);
            Released.write("settings.txt", lines);
        }
    }

    @Test
    void wouldNoticeANameOrAValueThatIsGone() {
        assertFalse(accepts("jmpi.no-longer-there=on"));
        assertFalse(accepts("jmpi.transport=pigeon"));
    }

    private Stream<String> examples(Setting<?> setting) {
        String start = setting.name() + "=";
        boolean takesAnyText = accepts(start + "any-text");
        return Stream.concat(
                        Stream.of(setting.defaultText()),
                        takesAnyText
                                ? Stream.empty()
                                : Stream.of(setting.expected().split("[, ]+", -1)))
                .map(value -> start + value)
                .filter(this::accepts);
    }

    private boolean accepts(String line) {
        String[] pair = line.split("=", 2);
        String variable = pair[0].toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
        try {
            return new Settings(Map.of(pair[0], pair[1]), Map.of()).check(known).isEmpty()
                    && new Settings(Map.of(), Map.of(variable, pair[1]))
                            .check(known)
                            .isEmpty();
        } catch (MpiException e) {
            return false;
        }
    }
}
