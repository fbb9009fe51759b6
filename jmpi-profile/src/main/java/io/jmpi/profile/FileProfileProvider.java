package io.jmpi.profile;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.profile.Finding;
import io.jmpi.core.profile.ProfileProvider;
import io.jmpi.core.profile.RankProfile;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Reads and writes profiles for the core. */
public final class FileProfileProvider implements ProfileProvider {
    /** Called by reflection. */
    public FileProfileProvider() {}

    @Override
    public RankProfile read(String file, int ranks) {
        return new FileProfile(file, ranks);
    }

    @Override
    public void checkWritable(String file) {
        try {
            TunedProfile.checkWritable(Path.of(file));
        } catch (IOException | IllegalArgumentException e) {
            throw new MpiException(ErrorClass.ARG, CoreSettings.TUNE.name() + ": " + e.getMessage());
        }
    }

    @Override
    public void write(String file, List<Finding> findings) {
        String text = TunedProfile.text(findings);
        try {
            TextFiles.write(Path.of(file), text);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.IO, "cannot write " + file + " (" + e + "), which was to hold:\n" + text);
        }
    }
}
