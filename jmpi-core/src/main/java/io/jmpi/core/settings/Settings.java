package io.jmpi.core.settings;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The values that one job was given. A property wins over an environment variable, and an empty value is none. */
public final class Settings {
    /** Starts the variables through which jmpiexec talks to its ranks. They are not settings. */
    public static final String LAUNCHER_PREFIX = "JMPIEXEC_";

    private final Map<String, String> properties;
    private final Map<String, String> environment;

    public Settings(Map<String, String> properties, Map<String, String> environment) {
        this.properties = Map.copyOf(properties);
        this.environment = environment;
    }

    /** This process's system properties and environment, below the overrides. */
    public static Settings ofProcess(Map<String, String> overrides) {
        return ofProcess(overrides, System.getenv());
    }

    /** The same with other variables. */
    public static Settings ofProcess(Map<String, String> overrides, Map<String, String> environment) {
        Map<String, String> properties = new HashMap<>();
        Properties system = System.getProperties();
        for (String name : system.stringPropertyNames()) {
            if (name.startsWith("jmpi.")) {
                properties.put(name, system.getProperty(name));
            }
        }
        properties.putAll(overrides);
        return new Settings(properties, environment);
    }

    /** These settings, below the overrides. */
    public Settings with(Map<String, String> overrides) {
        Map<String, String> all = new HashMap<>(properties);
        all.putAll(overrides);
        return new Settings(all, environment);
    }

    /** The text that was given for the setting, if any. */
    public @Nullable String given(Setting<?> setting) {
        String text = properties.get(setting.name());
        if (text == null || text.isBlank()) {
            text = environment.get(setting.variable());
        }
        return text == null || text.isBlank() ? null : text.strip();
    }

    public <T> T get(Setting<T> setting) {
        String text = given(setting);
        if (text == null) {
            return setting.parse(setting.defaultText());
        }
        try {
            return setting.parse(text);
        } catch (IllegalArgumentException e) {
            throw new MpiException(
                    ErrorClass.ARG,
                    setting.name() + " (" + setting.variable() + ") is \"" + text + "\", but takes "
                            + setting.expectedInsteadOf(text) + "." + Suggestions.didYouMean(text, setting.choices()));
        }
    }

    /**
     * Throws for a bad value, and for an unknown name that resembles a known one. Returns a warning for each other
     * unknown name, since a site's own variables may start with JMPI_ too.
     */
    public List<String> check(List<Setting<?>> known) {
        List<String> names = new ArrayList<>();
        List<String> variables = new ArrayList<>();
        for (Setting<?> setting : known) {
            get(setting);
            names.add(setting.name());
            variables.add(setting.variable());
        }
        List<String> warnings = new ArrayList<>();
        for (String name : properties.keySet()) {
            checkName(name, names, warnings);
        }
        for (String variable : environment.keySet()) {
            if (variable.startsWith("JMPI_")) {
                checkName(variable, variables, warnings);
            }
        }
        return warnings;
    }

    private static void checkName(String name, List<String> known, List<String> warnings) {
        if (known.contains(name)) {
            return;
        }
        String suggestion = Suggestions.didYouMean(name, known);
        if (!suggestion.isEmpty()) {
            throw new MpiException(ErrorClass.ARG, name + " is not a setting." + suggestion);
        }
        warnings.add(name + " is not a setting and has no effect; `jmpi settings` lists them");
    }
}
