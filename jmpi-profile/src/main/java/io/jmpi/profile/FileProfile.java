package io.jmpi.profile;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.profile.RankProfile;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The profile in a file, as far as a running rank can apply it. */
final class FileProfile implements RankProfile {
    private final Profile profile;

    FileProfile(String file, int ranks) {
        try {
            profile = Profile.read(Path.of(file));
            profile.checkJobHas(ranks, Profile.RANKS);
        } catch (IOException | IllegalArgumentException e) {
            throw new MpiException(ErrorClass.ARG, CoreSettings.PROFILE.name() + ": " + e.getMessage());
        }
    }

    @Override
    public Settings applyBelow(Settings given) {
        for (Map.Entry<String, String> property : profile.properties().entrySet()) {
            System.getProperties().putIfAbsent(property.getKey(), property.getValue());
        }
        return profile.below(given);
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (String key : List.of(Profile.RANKS_PER_HOST, Profile.MAPPING)) {
            if (profile.entries().containsKey(key)) {
                warnings.add(profile.where(key) + key + " is not applied: only jmpiexec places ranks by a profile."
                        + " Ask your launcher for the same placement.");
            }
        }
        for (Map.Entry<String, String> variable : profile.variables().entrySet()) {
            if (!variable.getValue().equals(System.getenv(variable.getKey()))) {
                String key = Profile.VARIABLE + variable.getKey();
                warnings.add(profile.where(key) + key + " is not applied: a running JVM cannot set a variable."
                        + " Have your launcher set it.");
            }
        }
        String pmix = CoreSettings.PMIX_LIBRARY.name();
        if (profile.settings().containsKey(pmix)) {
            warnings.add(profile.where(pmix) + pmix + " is not applied: it is needed before the profile is read.");
        }
        return warnings;
    }

    /** No error, since a profile counts the hosts of a list, and the ranks know only which of them share memory. */
    @Override
    public List<String> warningsAboutHosts(int hosts) {
        try {
            profile.checkJobHas(hosts, Profile.HOSTS);
            return List.of();
        } catch (IllegalArgumentException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }
}
