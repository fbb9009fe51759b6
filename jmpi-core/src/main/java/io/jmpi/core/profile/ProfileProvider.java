package io.jmpi.core.profile;

import io.jmpi.core.settings.Setting;
import io.jmpi.spi.Providers;
import java.util.List;
import java.util.ServiceLoader;

/** The service through which the core reads and writes a profile. Only a rank that has to looks for it. */
public interface ProfileProvider {
    /** Refuses a file that is wrong, or was made for another number of ranks. */
    RankProfile read(String file, int ranks);

    /** Refuses a file that {@link #write} could not make, or that it must not replace. */
    void checkWritable(String file);

    void write(String file, List<Finding> findings);

    static ProfileProvider required(Setting<?> by) {
        ProfileProvider provider = Providers.find(
                ProfileProvider.class,
                "io.jmpi.profile.FileProfileProvider",
                ServiceLoader.load(ProfileProvider.class, ProfileProvider.class.getClassLoader()));
        return Providers.require(provider, by.name(), "jmpi-profile");
    }
}
