package io.jmpi.profile;

import io.jmpi.MpiException;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.settings.Suggestions;
import io.jmpi.profile.ProfileText.Line;
import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Settings, a placement and a program's own parameters, checked as far as they can be without the job. What is wrong
 * is refused with an {@link IllegalArgumentException} whose message starts with the file and the line.
 */
public final class Profile {
    public static final String RANKS = "ranks";
    public static final String HOSTS = "hosts";
    public static final String RANKS_PER_HOST = "ranks-per-host";
    public static final String MAPPING = "mapping";
    /** Starts the key of a system property. */
    public static final String PROPERTY = "property.";
    /** Starts the key of an environment variable. */
    public static final String VARIABLE = "env.";

    static final int LARGEST_MIB = 1;
    private static final int LARGEST_COUNT = 1 << 20;

    private final Map<String, Setting<?>> known = new LinkedHashMap<>();
    private final Map<String, Line> lines = new LinkedHashMap<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<Integer> mapping = new ArrayList<>();

    private Profile(List<Line> given) {
        for (Setting<?> setting : KnownSettings.all()) {
            if (!JoinSettings.ALL.contains(setting)) {
                known.put(setting.name(), setting);
            }
        }
        for (Line line : given) {
            Line earlier = lines.put(line.key(), line);
            if (earlier != null) {
                throw line.mistake(line.key() + " is already set on line " + earlier.number() + ". Remove one.");
            }
            read(line);
        }
        addRulesForAllSizes();
        checkPlacement();
    }

    /** From keys and values as in a file, in the map's order. */
    public static Profile of(Map<String, String> entries) {
        return new Profile(ProfileText.lines(entries));
    }

    public static Profile read(Path file) throws IOException {
        return new Profile(ProfileText.parse(file.toString(), TextFiles.lines(file, LARGEST_MIB)));
    }

    public Map<String, String> entries() {
        return withPrefix("");
    }

    /** By name, with all rules of a collective in one value. */
    public Map<String, String> settings() {
        return Collections.unmodifiableMap(settings);
    }

    public Map<String, String> properties() {
        return withPrefix(PROPERTY);
    }

    public Map<String, String> variables() {
        return withPrefix(VARIABLE);
    }

    /** The given settings, and this profile's where none is given. */
    public Settings below(Settings given) {
        Map<String, String> missing = new HashMap<>();
        for (Setting<?> setting : known.values()) {
            String text = settings.get(setting.name());
            if (text != null && given.given(setting) == null) {
                missing.put(setting.name(), text);
            }
        }
        return given.with(missing);
    }

    /** 0 if it suits any number. */
    public int ranks() {
        return count(RANKS);
    }

    /** 0 if it suits any number. */
    public int hosts() {
        return count(HOSTS);
    }

    /** 0 if it leaves that to the launcher. */
    public int ranksPerHost() {
        return count(RANKS_PER_HOST);
    }

    /** Each rank's host, by its place from 0 in the job's list; empty if it leaves that to the launcher. */
    public List<Integer> mapping() {
        return Collections.unmodifiableList(mapping);
    }

    /** The file and line of a key, as the start of a message. */
    public String where(String key) {
        Line line = lines.get(key);
        return line == null ? "" : line.where();
    }

    /** Refuses a job with another number of {@link #RANKS} or {@link #HOSTS}, whichever the key names. */
    public void checkJobHas(int actual, String key) {
        int expected = count(key);
        if (expected != 0 && expected != actual) {
            String noun = expected == 1 ? key.substring(0, key.length() - 1) : key;
            throw new IllegalArgumentException(where(key) + "this profile was made for " + expected + " " + noun
                    + ", but the job has " + actual + ". Run it on " + expected + ", or make another with jmpi tune.");
        }
    }

    private void read(Line line) {
        String key = line.key();
        if (key.startsWith(PROPERTY) || key.startsWith(VARIABLE)) {
            checkParameter(line);
        } else if (line.value().isBlank()) {
            throw line.mistake(key + " has no value. Give one, or remove the line.");
        } else if (key.equals(MAPPING)) {
            for (String word : line.value().replace(',', ' ').replace('\t', ' ').split(" ", -1)) {
                if (!word.isEmpty()) {
                    mapping.add(line.wholeNumber(word, 0, LARGEST_COUNT));
                }
            }
        } else if (key.equals(RANKS) || key.equals(HOSTS) || key.equals(RANKS_PER_HOST)) {
            count(key);
        } else {
            readSetting(line);
        }
    }

    private static void checkParameter(Line line) {
        boolean isVariable = line.key().startsWith(VARIABLE);
        String name = line.key().substring(line.key().indexOf('.') + 1);
        if (name.isEmpty() || name.startsWith("-") || name.contains(" ") || name.contains("=")) {
            throw line.mistake("\"" + name + "\" cannot name a " + (isVariable ? "variable." : "property."));
        }
        if (name.startsWith(isVariable ? "JMPI_" : "jmpi.")) {
            throw line.mistake("write a setting by its own name, as in jmpi.progress = none, not as " + line.key());
        }
    }

    private void readSetting(Line line) {
        int bracket = line.key().indexOf('[');
        String name =
                bracket < 0 ? line.key() : line.key().substring(0, bracket).strip();
        for (Setting<?> joining : JoinSettings.ALL) {
            if (joining.name().equals(name)) {
                throw line.mistake(name + " is for joining a job, which a profile does not describe. Set "
                        + joining.variable() + " instead.");
            }
        }
        Setting<?> setting = known.get(name);
        if (setting == null) {
            throw line.mistake("unknown key \"" + name + "\"." + advice(name));
        }
        if (name.equals(CoreSettings.PROFILE.name())) {
            throw line.mistake("a profile cannot name another");
        }
        if (bracket >= 0 && !setting.takesRules()) {
            throw line.mistake(name + " takes no range. Only the algorithms of collectives do.");
        }
        check(line, setting, line.value());
        if (bracket >= 0) {
            String rule = line.value() + line.key().substring(bracket);
            check(line, setting, rule);
            addRule(name, rule);
        } else if (!setting.takesRules()) {
            settings.put(name, line.value());
        }
    }

    private static void check(Line line, Setting<?> setting, String text) {
        try {
            new Settings(Map.of(setting.name(), text), Map.of()).get(setting);
        } catch (MpiException e) {
            throw line.mistake(String.valueOf(e.getMessage()).replace(" (" + setting.variable() + ")", ""));
        }
    }

    /** They go last. The closing auto makes a rule of a lone name, which would otherwise force its algorithm. */
    private void addRulesForAllSizes() {
        for (Setting<?> setting : known.values()) {
            Line line = lines.get(setting.name());
            if (line != null && setting.takesRules()) {
                addRule(setting.name(), line.value().equalsIgnoreCase("auto") ? "auto" : line.value() + ", auto");
            }
        }
    }

    private void addRule(String name, String rule) {
        String earlier = settings.get(name);
        settings.put(name, earlier == null ? rule : earlier + ", " + rule);
    }

    private String advice(String key) {
        List<String> keys = new ArrayList<>(List.of(ProfileText.FORMAT, RANKS, HOSTS, RANKS_PER_HOST, MAPPING));
        keys.addAll(known.keySet());
        String suggestion = Suggestions.didYouMean(key, keys);
        if (!suggestion.isEmpty()) {
            return suggestion;
        }
        // As a variable is spelled, or without the prefix, which would make any short word seem near.
        List<String> bare = new ArrayList<>();
        for (String name : known.keySet()) {
            bare.add(name.substring("jmpi.".length()));
        }
        return Suggestions.didYouMean(key.replace("jmpi_", ""), bare).replace(" mean ", " mean jmpi.")
                + " `jmpi settings` lists the settings. A parameter of your own is property.NAME or env.NAME.";
    }

    private void checkPlacement() {
        Line perHost = lines.get(RANKS_PER_HOST);
        if (perHost != null && hosts() > 0 && (long) ranksPerHost() * hosts() < ranks()) {
            throw perHost.mistake(
                    ranks() + " ranks do not fit on " + hosts() + " hosts with " + ranksPerHost() + " each");
        }
        Line line = lines.get(MAPPING);
        if (line == null) {
            return;
        }
        if (ranks() == 0 || hosts() == 0) {
            throw line.mistake("a mapping needs the lines \"ranks = N\" and \"hosts = N\"");
        }
        if (mapping.size() != ranks()) {
            throw line.mistake("the mapping gives the hosts of " + mapping.size() + " ranks, but there are " + ranks());
        }
        int[] load = new int[hosts()];
        for (int host : mapping) {
            if (host >= load.length) {
                throw line.mistake("the mapping names host " + host + ", but hosts count from 0 to " + (hosts() - 1));
            }
            if (++load[host] > ranksPerHost() && perHost != null) {
                throw line.mistake("the mapping puts " + Collections.frequency(mapping, host) + " ranks on host " + host
                        + ", but ranks-per-host is " + ranksPerHost());
            }
        }
    }

    private int count(String key) {
        Line line = lines.get(key);
        return line == null ? 0 : line.wholeNumber(line.value(), 1, LARGEST_COUNT);
    }

    private Map<String, String> withPrefix(String prefix) {
        Map<String, String> found = new LinkedHashMap<>();
        for (Line line : lines.values()) {
            if (line.key().startsWith(prefix)) {
                found.put(line.key().substring(prefix.length()), line.value());
            }
        }
        return found;
    }
}
