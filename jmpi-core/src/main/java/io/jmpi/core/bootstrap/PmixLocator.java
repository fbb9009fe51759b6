package io.jmpi.core.bootstrap;

import java.io.File;
import org.jspecify.annotations.Nullable;

/** Finds the libpmix that belongs to the launcher: a host often has several, and their versions need not agree. */
final class PmixLocator {
    private static final String SYSTEM_LIBRARY = "libpmix.so.2";

    private PmixLocator() {}

    /**
     * The library that the nearest ancestor has loaded, since scripts may stand between the launcher and the rank.
     * Slurm's daemon is root's and cannot be looked into; then the dynamic linker chooses.
     */
    static String find() {
        LinuxProcess ancestor = LinuxProcess.SELF.parent();
        for (; !ancestor.id().equals("0"); ancestor = ancestor.parent()) {
            String library = loadedBy(ancestor);
            if (library != null) {
                return library;
            }
        }
        return SYSTEM_LIBRARY;
    }

    private static @Nullable String loadedBy(LinuxProcess process) {
        String maps = process.maps();
        int name = maps.indexOf("/libpmix.so");
        if (name < 0) {
            return null;
        }
        int line = maps.lastIndexOf('\n', name) + 1;
        String file = maps.substring(maps.indexOf('/', line), maps.indexOf('\n', name));
        // The file may have been replaced since, or lie outside this rank's container.
        return new File(file).isFile() ? file : null;
    }
}
