package io.jmpi.core.profile;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.ServiceLoader;

/** The service through which the core reads a profile. Only a rank that is given one looks for it. */
public interface ProfileProvider {
    /** Refuses a file that is wrong, or was made for another number of ranks. */
    RankProfile read(String file, int ranks);

    static ProfileProvider required() {
        String cure = "jmpi.profile needs jmpi-profile, which is missing: depend on io.jmpi:jmpi";
        return ServiceLoader.load(ProfileProvider.class, ProfileProvider.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new MpiException(ErrorClass.UNSUPPORTED_OPERATION, cure));
    }
}
