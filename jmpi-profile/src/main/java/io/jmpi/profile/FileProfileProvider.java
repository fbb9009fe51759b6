package io.jmpi.profile;

import io.jmpi.core.profile.ProfileProvider;
import io.jmpi.core.profile.RankProfile;

/** Reads profiles for the core. */
public final class FileProfileProvider implements ProfileProvider {
    /** For the service loader. */
    public FileProfileProvider() {}

    @Override
    public RankProfile read(String file, int ranks) {
        return new FileProfile(file, ranks);
    }
}
